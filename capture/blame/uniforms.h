// A program's uniforms, loose or in blocks, and their values.
#pragma once

#include "capture/blame/context.h"

enum {
    BLAME_NAME_SIZE = 256,
    BLAME_INDEX_SIZE = 16, // of that, what is kept for the index of an array's element
    BLAME_MAX_NUMBERS = 16 // a matrix is the largest
};

// A uniform block, with a copy of the bytes that are bound to it.
struct blame_block {
    GLuint program, index;
    char name[BLAME_NAME_SIZE];
    GLint binding, buffer, start, size;
    char *data; // NULL if it cannot be read
};

// One uniform, or one element of an array of them.
struct blame_uniform {
    GLuint program;
    char name[BLAME_NAME_SIZE];
    GLenum type;
    GLint location;
    // For a member of a block. The steps are in bytes.
    struct blame_block *block;
    GLint offset, column_step, row_step;
};

// A value in its own type, so that putting it back changes no bit.
struct blame_numbers {
    char kind; // f, d, i or u
    int count;
    union {
        GLfloat f[BLAME_MAX_NUMBERS];
        GLdouble d[BLAME_MAX_NUMBERS];
        GLint i[BLAME_MAX_NUMBERS];
        GLuint u[BLAME_MAX_NUMBERS];
    };
};

typedef void blame_uniform_visitor(const struct blame_context *context,
                                   const struct blame_uniform *uniform, void *user);
// Visits the uniforms outside any block whose type is `wanted`, or all if that is NULL.
void blame_uniforms_visit(const struct blame_context *context, GLuint program,
                          bool (*wanted)(GLenum type), blame_uniform_visitor *visit, void *user);

int blame_block_count(const struct blame_context *context, GLuint program);
// The caller frees its `data`.
struct blame_block blame_block_read(const struct blame_context *context, GLuint program, int index);
// Visits at most `limit` members, and gives whether that was all. Drivers are slow to describe the
// thousands that an engine's block of lights has.
bool blame_block_visit(const struct blame_context *context, struct blame_block *block, int limit,
                       blame_uniform_visitor *visit, void *user);

struct blame_numbers blame_uniform_get(const struct blame_context *context,
                                       const struct blame_uniform *uniform);
// A member is set in its block's copy. Any other uniform's program must be in use.
void blame_uniform_set(const struct blame_context *context, const struct blame_uniform *uniform,
                       struct blame_numbers numbers);
double blame_number(const struct blame_numbers *numbers, int index);
void blame_put_uniform_value(struct blame_text *text, const char *key,
                             const struct blame_numbers *numbers);
void blame_number_set(struct blame_numbers *numbers, int index, double value);

// A copy for the caller to free, or NULL if reading would disturb the program. A size of 0 is all
// that is left.
void *blame_buffer_read(const struct blame_context *context, GLuint name, GLint start, GLint *size);
