#include "inspector/cli/command.h"
#include "inspector/init/proposal.h"
#include "inspector/suite/file/recipe.h"

#define SEED "1"
#define TIMEOUT "60"

static const char opening[] =
    "# 'pixinspect test' runs these tests. Look at pixinspect-out/report.html, accept the images\n"
    "# with 'pixinspect approve --all', and commit this file and the goldens.\n"
    "version: 1\n"
    "goldens: goldens\n"
    "defaults:\n"
    "  timeout: " TIMEOUT "\n"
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

static string_list words_from(const char *folder, char *const *program)
{
    string_list words = {0};
    for (char *const *word = program; *word; word++)
        string_list_take(&words, seen_from(folder, *word, word == program));
    return words;
}

static proposal try_program(const char *folder, char *const *words)
{
    settings given = {0};
    settings_set(&given, OPTION_SEED, SEED, NULL);
    settings_set(&given, OPTION_HOME, HOME_FRESH, NULL);
    settings_set(&given, OPTION_TIMEOUT, TIMEOUT, NULL);
    capture_options options;
    capture_options_resolve(&options, &given);
    if (isatty(STDERR_FILENO))
        fputs("trying the program...\n", stderr);
    proposal test = proposal_make(&options, words, folder);
    capture_options_release(&options);
    settings_release(&given);
    return test;
}

static void put_capture(FILE *stream, char *const *words, const proposal *test)
{
    const char *name = basename(words[0]);
    fputs("  - name: ", stream);
    put_word(stream, name_check(name, NULL) ? name : "program");
    fputs("\n    capture: [", stream);
    for (char *const *word = words; *word; word++) {
        fputs(word > words ? ", " : "", stream);
        put_word(stream, *word);
    }
    fputs("]\n    seed: " SEED "\n    home: " HOME_FRESH "\n", stream);
    if (test->needs_display)
        fputs("    xvfb: always\n", stream);
    if (test->boundary) {
        fputs("    boundary: ", stream);
        if (strchr(test->boundary, ':'))
            put_word(stream, test->boundary);
        else
            fputs(test->boundary, stream);
        fputc('\n', stream);
    }
    fputs(test->steps.count       ? "    steps:\n"
          : test->takes_all_marks ? "    frames: all\n"
                                  : "    frames: [0]\n",
          stream);
    FOR_EACH (const string, line, test->steps)
        fprintf(stream, "      - %s\n", *line);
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

static void print_findings(const proposal *test)
{
    puts("\nAbout the program:");
    FOR_EACH (const string, finding, test->findings)
        printf("  %s\n", *finding);
    for (size_t i = 0; i < test->steps.count; i++)
        printf("%s%s%s", i ? ", " : "Its steps: ", test->steps.items[i],
               i + 1 == test->steps.count ? "\n" : "");
}

static bool write_file(const char *path, char *const *words, const proposal *test, pxi_error *error)
{
    pxi_output output;
    if (!pxi_output_open(&output, path, error))
        return false;
    fputs(opening, output.stream);
    if (words)
        put_capture(output.stream, words, test);
    else
        fputs(sample, output.stream);
    fputs(closing, output.stream);
    return pxi_output_commit(&output, error);
}

static bool is_free(const char *path, pxi_error *error)
{
    struct stat status;
    return lstat(path, &status) != 0 ||
           pxi_fail(error, "%s exists already, and was left as it is", path);
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const char *path = settings_text(&call->options, OPTION_CONFIG);
    if (call->operand_count > 0)
        return cannot_check(error, "name the program after --, or the file with -c");
    if (!is_free(path, error) || !pxi_make_parent_directories(path, error))
        return EXIT_ERROR;
    char *folder = path_parent(path);
    string_list words = call->program ? words_from(folder, call->program) : (string_list){0};
    proposal test = words.count ? try_program(folder, words.items) : (proposal){0};
    // The file may have appeared while the program ran.
    bool written = is_free(path, error) && write_file(path, words.items, &test, error);
    if (written) {
        json_set_text(document, "file", path);
        if (!call->json)
            print_next_steps(path, settings_has(&call->options, OPTION_CONFIG));
        if (words.count && command_present(call, &proposal_schema, &test, document))
            print_findings(&test);
    }
    RELEASE(proposal, &test);
    string_list_release(&words);
    free(folder);
    return written ? EXIT_PASSED : EXIT_ERROR;
}

const command init_command = {
    .name = "init",
    .summary = "write a starter suite file, with a test that suits your program",
    .usage = "[OPTION...]\n[OPTION...] -- PROGRAM [ARGUMENT...]",
    .example = "pixinspect init\npixinspect init -- ./build/viewer --scene sponza",
    .option_groups = GROUP_SUITE,
    .rank = 40,
    .takes_program = true,
    .run = run,
};
