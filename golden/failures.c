// Tests run side by side and may be killed. So no two goldens share a file here, each file is
// written whole or not at all, and the record is written last and removed first.
#include "golden/failures.h"

#include "base/file.h"
#include "base/shell.h"
#include "base/size.h"
#include "golden/record_options.h"

#include <errno.h>
#include <inttypes.h>
#include <isa-l/crc64.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Where a failure and its golden lie. All the paths are absolute, and free of links.
typedef struct place {
    char *failures;
    char *folder; // of the store
    char *stem;   // the golden without its extension, which may change with the image
    char *kept;   // the record's folder
    char *record;
} place;

const char *pxi_failures_folder(void)
{
    const char *named = getenv("PIXINSPECT_FAILURES");
    return named && *named ? named : PXI_FAILURES_FOLDER;
}

// As realpath(), for a folder that may be yet to be made. The root is "".
static char *real_folder(const char *path, pxi_error *error)
{
    char *real = realpath(path, NULL);
    if (real) {
        if (!real[1])
            *real = '\0';
        return real;
    }
    const char *name = pxi_file_name(path);
    if (errno != ENOENT || strcmp(path, ".") == 0) {
        pxi_error_set_errno(error, "%s: cannot open", path);
        return NULL;
    }
    char *parent = name == path
                       ? pxi_format_text(error, ".")
                       : pxi_format_text(error, "%.*s", (int)PXI_MAX(name - path - 1, 1), path);
    char *start = parent ? real_folder(parent, error) : NULL;
    free(parent);
    if (!start || !*name || strcmp(name, ".") == 0)
        return start;
    real = pxi_format_text(error, "%s/%s", start, name);
    free(start);
    return real;
}

// Release the place whatever this returns.
static bool place_find(place *self, const char *folder, const char *file, pxi_error *error)
{
    *self = (place){0};
    return (self->failures = real_folder(pxi_failures_folder(), error)) &&
           (self->folder = real_folder(folder, error)) &&
           (self->stem = pxi_format_text(error, "%s/%.*s", self->folder,
                                         (int)(pxi_image_extension(file) - file), file)) &&
           (self->kept = pxi_format_text(
                error, "%s/" PXI_RECORDS_FOLDER "/%016" PRIx64, self->failures,
                crc64_ecma_refl(0, (const uint8_t *)self->stem, strlen(self->stem)))) &&
           (self->record = pxi_format_text(error, "%s/" PXI_RECORD_FILE, self->kept));
}

static void place_release(place *self)
{
    free(self->failures);
    free(self->folder);
    free(self->stem);
    free(self->kept);
    free(self->record);
}

void pxi_failure_take_back(const char *folder, const char *file)
{
    place found = {0};
    if (access(pxi_failures_folder(), F_OK) == 0 && place_find(&found, folder, file, NULL))
        unlink(found.record);
    place_release(&found);
}

// The length of the start of `path` that is the git checkout around its first `length` bytes, or 0.
static size_t checkout_length(const char *path, size_t length)
{
    for (; length > 0; length--) {
        char marker[PATH_MAX];
        if (path[length] == '/' &&
            snprintf(marker, sizeof marker, "%.*s/.git", (int)length, path) < PATH_MAX &&
            access(marker, F_OK) == 0)
            break;
    }
    return length;
}

// The project is the checkout around both the golden and the current directory, which passes over a
// submodule of goldens. For a build elsewhere it is the golden's own checkout, and without git, the
// nearest folder that holds both.
static char *find_tree(const place *self, pxi_error *error)
{
    char *here = real_folder(".", error);
    if (!here)
        return NULL;
    size_t common = 0, whole = strlen(self->folder);
    for (size_t at = 0; at <= whole && (at == 0 || here[at - 1] == self->stem[at - 1]); at++)
        if (self->stem[at] == '/' && (here[at] == '/' || !here[at]))
            common = at;
    free(here);
    size_t length = checkout_length(self->stem, common);
    length = length ? length : checkout_length(self->stem, whole);
    return pxi_format_text(error, "%.*s", (int)(length ? length : common), self->stem);
}

static bool copy_file(const char *from, const char *to, pxi_error *error)
{
    FILE *source = fopen(from, "rbe");
    if (!source)
        return pxi_fail_errno(error, "%s: cannot open", from);
    pxi_output output = {0};
    bool copied = pxi_make_parent_directories(to, error) && pxi_output_open_own(&output, to, error);
    char buffer[1 << 14];
    for (size_t size; copied && (size = fread(buffer, 1, sizeof buffer, source)) > 0;)
        fwrite(buffer, 1, size, output.stream);
    copied = copied && (!ferror(source) || pxi_fail_errno(error, "%s: cannot read", from)) &&
             pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    fclose(source);
    return copied;
}

static bool keep_image(const pxi_failure *failure, const place *self, const char *saved,
                       pxi_error *error)
{
    char *path = pxi_format_text(error, "%s/" PXI_RECORD_ACTUAL, self->kept,
                                 pxi_image_extension(failure->file));
    bool kept = path &&
                pxi_golden_write(failure->actual, failure->actual->renderer, NULL, path, error) &&
                copy_file(path, saved, error);
    free(path);
    return kept;
}

// Only its samples are kept, since it may be one layer of a file.
static bool keep_mask(const pxi_image *mask, const place *self, FILE *record, pxi_error *error)
{
    pxi_pixels pixels;
    pxi_image *samples =
        pxi_image_load(mask, NULL, mask->format, &pixels, error)
            ? pxi_image_wrap(pixels.data, pixels.width, pixels.height, 0, pixels.format, error)
            : NULL;
    char *path =
        samples ? pxi_format_text(error, "%s/mask%s", self->kept, pxi_golden_extension(samples))
                : NULL;
    bool kept = path && pxi_golden_write(samples, "", NULL, path, error);
    if (kept)
        fprintf(record, "mask=%s\n", pxi_file_name(path));
    free(path);
    pxi_image_close(samples);
    free(pixels.data);
    return kept;
}

// `store` is the store's folder within the tree, with a final slash unless it is empty.
static bool keep_goldens(const pxi_failure *failure, const place *self, const char *store,
                         FILE *record, pxi_error *error)
{
    bool kept = true;
    for (size_t index = 0, number = 0; kept && index <= failure->replaced.count; index++) {
        const pxi_golden *golden = index ? &failure->replaced.items[index - 1] : failure->closest;
        if (!golden || (index && golden == failure->closest))
            continue;
        fprintf(record, "%s=%s%s\n", index ? "replaced" : "compared", store, golden->file);
        char *from = NULL, *to = NULL;
        kept = (from = pxi_format_text(error, "%s/%s", failure->folder, golden->file)) &&
               (to = pxi_format_text(error, "%s/" PXI_RECORD_GOLDEN, self->kept, number++,
                                     pxi_image_extension(golden->file))) &&
               copy_file(from, to, error);
        free(to);
        free(from);
    }
    return kept;
}

static bool write_record(const pxi_failure *failure, const place *self, const char *tree,
                         pxi_error *error)
{
    const char *below = self->folder + strlen(tree);
    char *store = pxi_format_text(error, "%s%s", below + (*below == '/'), *below ? "/" : "");
    pxi_output output = {0};
    bool written = store && pxi_output_open_own(&output, self->record, error);
    if (written)
        fprintf(output.stream, PXI_RECORD_START "tree=%s\nfile=%s%s\n", tree, store, failure->file);
    const pxi_image *mask = failure->options.mask;
    written = written && keep_goldens(failure, self, store, output.stream, error) &&
              (!mask || keep_mask(mask, self, output.stream, error)) &&
              pxi_print_options(output.stream, &failure->options, failure->actual->layer, error) &&
              pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    free(store);
    return written;
}

// Its paths are absolute, because a test seldom runs in the directory of whoever reads its message.
static char *approval_command(const place *self, const char *tree, pxi_error *error)
{
    const char *name = self->stem + strlen(tree) + 1;
    char *from = pxi_shell_quote(self->failures, error);
    char *goldens = pxi_shell_quote(*tree ? tree : "/", error);
    char *word = pxi_shell_quote(name, error);
    char *command = from && goldens && word
                        ? pxi_format_text(error, "pixinspect approve --from %s --goldens %s %s%s",
                                          from, goldens, *name == '-' ? "-- " : "", word)
                        : NULL;
    free(word);
    free(goldens);
    free(from);
    return command;
}

char *pxi_failure_record(const pxi_failure *failure, const char *saved, pxi_error *error)
{
    place found;
    char *tree = NULL;
    bool recorded = place_find(&found, failure->folder, failure->file, error) &&
                    (tree = find_tree(&found, error)) &&
                    keep_image(failure, &found, saved, error) &&
                    write_record(failure, &found, tree, error);
    char *command = recorded ? approval_command(&found, tree, error) : NULL;
    free(tree);
    place_release(&found);
    return command;
}
