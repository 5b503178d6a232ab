#include "capture/memory/names.h"

#include "capture/preload/hook.h"

#include <pthread.h>
#include <search.h>

struct name_table {
    void *root;
    unsigned contexts;
};

// An object has its storage in its one slot. A framebuffer or a vertex array has many.
struct name {
    GLenum type;
    GLuint number;
    struct storage *slots[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void names_lock(void)
{
    pthread_mutex_lock(&lock);
}

void names_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static size_t count_slots(GLenum type)
{
    return type == GL_FRAMEBUFFER || type == GL_VERTEX_ARRAY ? NAMES_MAX_SLOTS : 1;
}

static int compare_names(const void *first, const void *second)
{
    const struct name *a = first, *b = second;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return (a->type > b->type) - (a->type < b->type);
}

static void free_name(void *item)
{
    struct name *name = item;
    for (size_t i = 0; i < count_slots(name->type); i++)
        storage_release(name->slots[i]);
    free(name);
}

static void *checked(void *allocated)
{
    if (!allocated)
        hook_problem("the program ran out of memory");
    return allocated;
}

static struct name_table *shared_table(struct gl_names *names)
{
    if (!names->shared && (names->shared = checked(calloc(1, sizeof *names->shared))))
        names->shared->contexts = 1;
    return names->shared;
}

void names_share(struct gl_names *names, struct gl_names *with)
{
    names_free(names);
    names_lock();
    if ((names->shared = shared_table(with)))
        names->shared->contexts++;
    names_unlock();
}

void names_free(struct gl_names *names)
{
    names_lock();
    tdestroy(names->own, free_name);
    if (names->shared && --names->shared->contexts == 0) {
        tdestroy(names->shared->root, free_name);
        free(names->shared);
    }
    *names = (struct gl_names){0};
    names_unlock();
}

static void **root_for(struct gl_names *names, GLenum type)
{
    bool is_shared = type == GL_TEXTURE || type == GL_RENDERBUFFER || type == GL_BUFFER;
    return is_shared && shared_table(names) ? &names->shared->root : &names->own;
}

static struct name *find(struct gl_names *names, GLenum type, GLuint number)
{
    struct name **node = tfind(&(struct name){type, number}, root_for(names, type), compare_names);
    return node ? *node : NULL;
}

static struct name *find_or_add(struct gl_names *names, GLenum type, GLuint number)
{
    struct name *name = find(names, type, number);
    if (name || !(name = checked(calloc(1, sizeof *name + count_slots(type) * sizeof(void *)))))
        return name;
    *name = (struct name){type, number};
    if (checked(tsearch(name, root_for(names, type), compare_names)))
        return name;
    free(name);
    return NULL;
}

static void fill(struct storage **slot, struct storage *storage)
{
    if (storage)
        storage->references++;
    storage_release(*slot);
    *slot = storage;
}

static struct storage *storage_of(struct name *name, GLenum type)
{
    if (name && !name->slots[0])
        fill(name->slots, checked(storage_create(type, name->number)));
    return name ? name->slots[0] : NULL;
}

struct storage *names_storage(struct gl_names *names, GLenum type, GLuint name)
{
    return name ? storage_of(find_or_add(names, type, name), type) : NULL;
}

struct storage *names_default_texture(struct gl_names *names, GLenum target)
{
    return storage_of(find_or_add(names, target, 0), GL_TEXTURE);
}

void names_add_view(struct gl_names *names, GLuint view, GLuint original)
{
    names_attach(names, GL_TEXTURE, view, 0, names_storage(names, GL_TEXTURE, original));
}

void names_delete(struct gl_names *names, GLenum type, GLuint name)
{
    struct name *found = find(names, type, name);
    if (found) {
        tdelete(found, root_for(names, type), compare_names);
        free_name(found);
    }
}

void names_attach(struct gl_names *names, GLenum type, GLuint holder, GLuint slot,
                  struct storage *storage)
{
    struct name *name =
        holder && slot < count_slots(type) ? find_or_add(names, type, holder) : NULL;
    if (name)
        fill(&name->slots[slot], storage);
}

void names_detach(struct gl_names *names, GLenum type, GLuint holder, struct storage *storage)
{
    struct name *name = find(names, type, holder);
    for (size_t i = 0; name && i < count_slots(type); i++)
        if (name->slots[i] == storage)
            fill(&name->slots[i], NULL);
}
