#include "inspector/goldens/changed_files.h"

#include "golden/store.h"

// The files of one path. Either may be NULL.
typedef struct file_pair {
    const snapshot_file *of[SIDE_COUNT];
} file_pair;
typedef LIST_OF(file_pair) pair_list;

static pair_list pair_by_path(const snapshot sides[SIDE_COUNT])
{
    size_t most = sides[SIDE_BEFORE].files.count + sides[SIDE_AFTER].files.count;
    pair_list pairs = {.items = must_allocate(most + 1, sizeof(file_pair))};
    string_map places = {0};
    for (side which = 0; which < SIDE_COUNT; which++) {
        FOR_EACH (const snapshot_file, file, sides[which].files) {
            map_entry *place = string_map_add(&places, file->file);
            if (place->number == 0)
                place->number = ++pairs.count;
            pairs.items[place->number - 1].of[which] = file;
        }
    }
    string_map_release(&places);
    return pairs;
}

// Git takes any bytes in a name, but results do not. Those that they refuse are written %XX.
static char *storable(const char *file)
{
    bool is_utf8 = text_is_utf8(file);
    text_builder builder;
    FILE *stream = text_builder_open(&builder);
    for (const unsigned char *at = (const unsigned char *)file; *at; at++)
        fprintf(stream, iscntrl(*at) || (!is_utf8 && !isascii(*at)) ? "%%%02X" : "%c", *at);
    return text_builder_finish(&builder);
}

// A side on which the file is no image has no golden. A broken link may stand for a whole folder of
// them, so it counts whatever its name.
static void copy_side(changed_file *self, side which, const snapshot *from,
                      const snapshot_file *source, const char *scratch)
{
    char *copy = must_format("%s/%u-%zu/%s", scratch, which, (size_t)(source - from->files.items),
                             pxi_file_name(source->file));
    pxi_error error;
    bool copied = snapshot_extract(source, copy, &error);
    if (!pxi_is_image_file(copy) && !snapshot_is_broken_link(source)) {
        free(copy);
        return;
    }
    if (!copied && !self->problem)
        self->problem = must_format("in %s, %s", from->label, error.message);
    self->files[which] = storable(source->file);
    self->copies[which] = copy;
}

static const char *latest_file(const changed_file *self)
{
    return self->files[self->files[SIDE_AFTER] ? SIDE_AFTER : SIDE_BEFORE];
}

// As `test` calls its image, with the marks of a variant, an alternative or a pin.
static char *golden_name(const char *file)
{
    pxi_golden golden;
    if (!pxi_golden_parse(&golden, file, NULL))
        return must_have(NULL);
    char *name = must_format("%s%s%s", golden.name, *golden.variant ? "@" : "", golden.variant);
    if (golden.alternative == PXI_KNOWN_WRONG)
        text_append(&name, "~known-wrong");
    else if (golden.alternative)
        text_append(&name, "~%lu", golden.alternative);
    free(golden.name);
    if (!name_check(name, NULL))
        text_set(&name, file);
    return name;
}

// Goldens that would share a name are called by their files, which no two have in common.
static void make_names_distinct(changed_files *self)
{
    string_map uses = {0};
    FOR_EACH (const changed_file, each, self->images) {
        string_map_add(&uses, each->name)->number++;
        string_map_add(&uses, latest_file(each))->number +=
            !text_equals(each->name, latest_file(each));
    }
    FOR_EACH (changed_file, each, self->images)
        if (string_map_add(&uses, each->name)->number > 1)
            text_set(&each->name, latest_file(each));
    string_map_release(&uses);
}

static int by_name_and_number(const void *first, const void *second)
{
    return strverscmp(((const changed_file *)first)->name, ((const changed_file *)second)->name);
}

changed_files changed_files_between(const snapshot sides[SIDE_COUNT], const char *scratch)
{
    changed_files self = {0};
    pair_list pairs = pair_by_path(sides);
    FOR_EACH (const file_pair, pair, pairs) {
        const snapshot_file *before = pair->of[SIDE_BEFORE], *after = pair->of[SIDE_AFTER];
        if (before && after && snapshot_files_are_same(before, after))
            continue;
        changed_file found = {0};
        for (side which = 0; which < SIDE_COUNT; which++)
            if (pair->of[which])
                copy_side(&found, which, &sides[which], pair->of[which], scratch);
        if (latest_file(&found)) {
            found.name = golden_name(latest_file(&found));
            LIST_ADD(self.images, found);
        } else {
            must_add_path(&self.others, (after ? after : before)->file);
        }
    }
    free(pairs.items);
    make_names_distinct(&self);
    if (self.images.items)
        qsort(self.images.items, self.images.count, sizeof(changed_file), by_name_and_number);
    pxi_paths_sort(&self.others);
    return self;
}

void changed_files_release(changed_files *self)
{
    FOR_EACH (changed_file, each, self->images) {
        for (side which = 0; which < SIDE_COUNT; which++) {
            free(each->files[which]);
            free(each->copies[which]);
        }
        free(each->problem);
        free(each->name);
    }
    free(self->images.items);
    pxi_paths_release(&self->others);
}
