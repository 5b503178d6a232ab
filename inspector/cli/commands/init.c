#include "inspector/cli/command.h"
#include "inspector/suite/file/recipe.h"

static const char opening[] =
    "# 'pixinspect test' runs these tests. Look at pixinspect-out/report.html, accept the images\n"
    "# with 'pixinspect approve --all', and commit this file and the goldens.\n"
    "version: 1\n"
    "goldens: goldens\n"
    "defaults:\n"
    "  timeout: 60\n"
    "tests:\n";

// It needs nothing but a shell, so that the first run works on any machine.
static const char sample[] =
    "  # This one draws four coloured pixels. Replace it with tests of your own.\n"
    "  - name: example\n"
    "    run:\n"
    "      - sh\n"
    "      - -c\n"
    "      - echo P3 2 2 255  255 0 0  0 255 0  0 0 255  255 255 0 > \"$0\"\n"
    "      - \"{out}/image.ppm\"\n";

static const char closing[] =
    "\n"
    "  # - name: gears             # an unmodified GL or Vulkan program\n"
    "  #   capture: glxgears -geometry 300x300\n"
    "  #   frames: [0, 30]\n"
    "  #   mode: driver            # accept the noise between rasterisers\n"
    "\n"
    "  # - name: level1            # an apitrace recording\n"
    "  #   trace: traces/level1.trace\n"
    "  #   frames: [120]\n"
    "\n"
    "  # - name: svg               # any program that writes images, for each file and backend\n"
    "  #   each: assets/*.svg\n"
    "  #   matrix: {backend: [sw, gl]}\n"
    "  #   run: [./render, --backend, \"{backend}\", \"{file}\", \"{out}/image.png\"]\n"
    "  #   tolerance: 2\n"
    "  #   max-pixels: 0.01%\n"
    "\n"
    "  # - name: shots             # images that are already there\n"
    "  #   images: build/shots/*.png\n";

// JSON's strings are YAML's too. A {name} in the user's word is doubled, so that it stays text.
static void put_word(FILE *stream, const char *word)
{
    char *escaped = placeholders_escape(word);
    json_t *text = json_text(escaped);
    json_dumpf(text, stream, JSON_ENCODE_ANY);
    json_decref(text);
    free(escaped);
}

// Programs start in the suite's folder, so a word that leads to a file from here is rewritten.
static char *seen_from(const char *folder, const char *word, bool is_program)
{
    if (*word == '/' || (is_program && !strchr(word, '/')) || access(word, F_OK) != 0 ||
        pxi_same_file(folder, "."))
        return must_copy(word);
    char *start = path_resolve(folder), *here = path_resolve("."), *way = must_copy("");
    while (*start && !name_within(here, start)) {
        *strrchr(start, '/') = '\0';
        text_append(&way, "../");
    }
    text_append(&way, "%s", here + strlen(start) + (here[strlen(start)] == '/'));
    char *path = path_join(way, word);
    free(way);
    free(here);
    free(start);
    return path;
}

static void put_capture(FILE *stream, const char *suite_path, char *const *program)
{
    char *folder = path_parent(suite_path);
    const char *slash = strrchr(program[0], '/'), *name = slash ? slash + 1 : program[0];
    fputs("  - name: ", stream);
    put_word(stream, name_check(name, NULL) ? name : "program");
    fputs("\n    capture: [", stream);
    for (char *const *word = program; *word; word++) {
        fputs(word > program ? ", " : "", stream);
        char *moved = seen_from(folder, *word, word == program);
        put_word(stream, moved);
        free(moved);
    }
    free(folder);
    fputs("]\n    frames: [0]\n", stream);
}

static void print_next_steps(const char *path, bool was_named)
{
    char *quoted = shell_quote(path),
         *which = was_named ? must_format(" -c %s", quoted) : must_copy("");
    printf("wrote %s. Next:\n"
           "  pixinspect test%s\n"
           "  pixinspect approve --all%s\n"
           "Add pixinspect-out/ to .gitignore.\n",
           path, which, which);
    free(which);
    free(quoted);
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const char *path = settings_text(&call->options, OPTION_CONFIG);
    struct stat status;
    pxi_output output;
    if (call->operand_count > 0)
        return cannot_check(error, "name the program after --, or the file with -c");
    if (lstat(path, &status) == 0)
        return cannot_check(error, "%s exists already, and was left as it is", path);
    if (!pxi_make_parent_directories(path, error) || !pxi_output_open(&output, path, error))
        return EXIT_ERROR;
    fputs(opening, output.stream);
    if (call->program)
        put_capture(output.stream, path, call->program);
    else
        fputs(sample, output.stream);
    fputs(closing, output.stream);
    if (!pxi_output_commit(&output, error))
        return EXIT_ERROR;
    json_set_text(document, "file", path);
    if (!call->json)
        print_next_steps(path, settings_has(&call->options, OPTION_CONFIG));
    return EXIT_PASSED;
}

const command init_command = {
    .name = "init",
    .summary = "write a starter suite file",
    .usage = "[OPTION...]\n[OPTION...] -- PROGRAM [ARGUMENT...]",
    .example = "pixinspect init\npixinspect init -- ./build/viewer --scene sponza",
    .option_groups = GROUP_SUITE,
    .rank = 40,
    .takes_program = true,
    .run = run,
};
