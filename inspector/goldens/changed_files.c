#include "inspector/goldens/changed_files.h"

#include "base/parallel.h"
#include "golden/store.h"

// The files of one path. Either may be NULL.
typedef struct file_pair {
    const snapshot_file *of[SIDE_COUNT];
    bool is_same;
} file_pair;
typedef LIST_OF(file_pair) pair_list;

static pair_list pair_by_path(const snapshot sides[SIDE_COUNT])
{
    pair_list pairs = {0};
    string_map places = {0};
    for (side which = 0; which < SIDE_COUNT; which++) {
        FOR_EACH (const snapshot_file, file, sides[which].files) {
            map_entry *place = string_map_add(&places, file->file);
            if (place->number == 0) {
                LIST_ADD(pairs, (file_pair){0});
                place->number = pairs.count;
            }
            pairs.items[place->number - 1].of[which] = file;
        }
    }
    string_map_release(&places);
    return pairs;
}

static void take_quick_look(void *context, size_t index)
{
    file_pair *pair = &((pair_list *)context)->items[index];
    pair->is_same = pair->of[SIDE_BEFORE] && pair->of[SIDE_AFTER] &&
                    snapshot_files_look_same(pair->of[SIDE_BEFORE], pair->of[SIDE_AFTER]);
}

// An LFS pointer and its picture are different blobs. A file that cannot be read counts as changed,
// and its fault comes out when it is copied.
static bool has_same_content(const file_pair *pair)
{
    digest sums[SIDE_COUNT];
    for (side which = 0; which < SIDE_COUNT; which++)
        if (!pair->of[which] || !snapshot_file_sum(pair->of[which], &sums[which], &(pxi_error){""}))
            return false;
    return strcmp(sums[SIDE_BEFORE].text, sums[SIDE_AFTER].text) == 0;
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

static void release_file(changed_file *self)
{
    for (side which = 0; which < SIDE_COUNT; which++) {
        free(self->files[which]);
        free(self->copies[which]);
    }
    free(self->problem);
    free(self->name);
    *self = (changed_file){0};
}

char *changed_files_folder(const char *scratch, side which)
{
    return path_join(scratch, which == SIDE_BEFORE ? "before" : "after");
}

// A side on which the file is no image has no golden. Neither has a link that used to be broken.
static void copy_side(changed_file *self, side which, snapshot *from, const snapshot_file *source,
                      const char *scratch)
{
    if (!source || (which == SIDE_BEFORE && source->broken_link))
        return;
    char *folder = changed_files_folder(scratch, which);
    char *file = storable(source->file), *copy = path_join(folder, file);
    free(folder);
    pxi_error error;
    bool copied = snapshot_extract(from, source, copy, &error);
    if (!pxi_is_image_file(copy)) {
        free(copy);
        free(file);
        return;
    }
    if (!copied && !self->problem)
        self->problem = must_format("in %s, %s", from->label, error.message);
    self->files[which] = file;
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

// A golden keeps its name when it moves to another format or to its escaped path.
static void join_namesakes(changed_files *self)
{
    string_map removed = {0};
    FOR_EACH (changed_file, each, self->images)
        if (!each->files[SIDE_AFTER])
            string_map_add(&removed, each->name)->pointer = each;
    FOR_EACH (changed_file, each, self->images) {
        const map_entry *found =
            each->name && !each->files[SIDE_BEFORE] ? string_map_find(&removed, each->name) : NULL;
        changed_file *old = found ? found->pointer : NULL;
        if (!old || !old->name)
            continue;
        each->files[SIDE_BEFORE] = must_copy(old->files[SIDE_BEFORE]);
        each->copies[SIDE_BEFORE] = must_copy(old->copies[SIDE_BEFORE]);
        if (old->problem)
            text_set(&each->problem, old->problem);
        release_file(old);
    }
    string_map_release(&removed);
    size_t kept = 0;
    FOR_EACH (const changed_file, each, self->images)
        if (each->name)
            self->images.items[kept++] = *each;
    self->images.count = kept;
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

changed_files changed_files_between(snapshot sides[SIDE_COUNT], const char *scratch,
                                    unsigned threads)
{
    changed_files self = {0};
    pair_list pairs = pair_by_path(sides);
    pxi_parallel_for(pairs.count, threads, take_quick_look, &pairs);
    FOR_EACH (const file_pair, pair, pairs) {
        if (pair->is_same || has_same_content(pair))
            continue;
        changed_file found = {0};
        for (side which = 0; which < SIDE_COUNT; which++)
            copy_side(&found, which, &sides[which], pair->of[which], scratch);
        if (latest_file(&found)) {
            found.name = golden_name(latest_file(&found));
            LIST_ADD(self.images, found);
        } else {
            must_add_path(&self.others, pair->of[pair->of[SIDE_AFTER] != NULL]->file);
        }
    }
    free(pairs.items);
    join_namesakes(&self);
    make_names_distinct(&self);
    if (self.images.items)
        qsort(self.images.items, self.images.count, sizeof(changed_file), by_name_and_number);
    pxi_paths_sort(&self.others);
    return self;
}

void changed_files_release(changed_files *self)
{
    FOR_EACH (changed_file, each, self->images)
        release_file(each);
    free(self->images.items);
    pxi_paths_release(&self->others);
}
