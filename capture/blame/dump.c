// Sends a call's targets, textures and shader sources to be saved.
#include "capture/blame/shaders.h"
#include "capture/blame/write.h"

static void send_image(const struct blame_context *context, const char *role, const char *stem,
                       const struct blame_image *image)
{
    struct capture_outgoing record = {.type = BLAME_RECORD_DUMP, .string_count = 1};
    void *pixels = blame_read_image(context, image, &record.image);
    char name[64];
    snprintf(name, sizeof name, image->layers > 1 ? "%s.layer-%d" : "%s", stem, image->layer);
    struct blame_text text;
    blame_text_begin(&text);
    blame_put_text(&text, "role", role);
    blame_put_text(&text, "file", name);
    blame_put_image(&text, context, image);
    const char *description = blame_text_end(&text);
    record.strings = &description;
    record.pixels = pixels;
    hook_send(&record);
    free(text.data);
    free(pixels);
}

static void send_shaders(const struct blame_context *context, GLuint program, int *number)
{
    const struct blame_shader *shader = blame_shaders_next(context, program, NULL);
    do { // once for a program without sources, to say so
        char name[64];
        snprintf(name, sizeof name, "shader-%d.%s", (*number)++, shader ? shader->extension : "");
        struct blame_text text;
        blame_text_begin(&text);
        blame_put_text(&text, "role", "shader");
        blame_put_text(&text, "file", name);
        blame_put_text(&text, "object", "program");
        blame_put_object(&text, context, GL_PROGRAM, program);
        if (shader)
            blame_put_text(&text, "stage", shader->stage);
        const char *strings[] = {blame_text_end(&text), shader ? shader->source : NULL};
        hook_send(&(struct capture_outgoing){
            .type = BLAME_RECORD_DUMP, .strings = strings, .string_count = shader ? 2 : 1});
        free(text.data);
    } while (shader && (shader = blame_shaders_next(context, program, shader)));
}

void blame_dump(const struct blame_context *context, const struct blame_write *write)
{
    const struct blame_pipeline *pipeline = &write->pipeline;
    char stem[48];
    for (int i = 0; i < write->targets.count; i++)
        send_image(context, "target", write->targets.items[i].name, &write->targets.items[i].image);
    for (int i = 0; i < write->sources.count; i++) {
        snprintf(stem, sizeof stem, "source-%s", write->sources.items[i].name);
        send_image(context, "source", stem, &write->sources.items[i].image);
    }
    for (int i = 0; i < pipeline->binding_count; i++) {
        const struct blame_binding *binding = &pipeline->bindings[i];
        struct blame_image image = blame_binding_image(context, binding);
        snprintf(stem, sizeof stem, "%s-unit-%u", binding->target ? "texture" : "image",
                 binding->unit);
        for (; image.layer < image.layers; image.layer++)
            send_image(context, "texture", stem, &image);
    }
    int number = 0;
    for (int i = 0; i < pipeline->program_count; i++)
        send_shaders(context, pipeline->programs[i], &number);
}
