#include "inspector/suite/file/suite.h"

#include "inspector/suite/file/expect.h"
#include "inspector/suite/file/placeholders.h"
#include "inspector/suite/file/validate.h"

const char *const test_kind_keys[KIND_COUNT] = {"capture", "trace", "run", "images"};

const char *test_subject_text(const suite_test *test)
{
    return test->subject->text;
}

const suite_test *suite_find_test(const suite *self, const char *name)
{
    for (const suite_test *test = self->tests; test < self->tests + self->test_count; test++)
        if (strcmp(test->name, name) == 0)
            return test;
    return NULL;
}

static bool mentions_variant(const node *value)
{
    bool found = value && (strstr(value->text, "{variant}") ||
                           (value->kind == NODE_MAP && node_get(value, "variant")));
    for (size_t index = 0; value && !found && index < value->count; index++)
        found = mentions_variant(value->values[index]);
    return found;
}

bool test_depends_on_variant(const suite *self, const suite_test *test)
{
    return mentions_variant(test->keys) || mentions_variant(self->defaults) ||
           mentions_variant(self->overrides);
}

const char *matrix_key(const suite_test *test, size_t key)
{
    return test->matrix && key < test->matrix->count ? test->matrix->keys[key]->text : NULL;
}

const char *matrix_value(const suite_test *test, size_t combination, size_t key)
{
    for (size_t later = test->matrix->count - 1; later > key; later--)
        combination /= node_item_count(test->matrix->values[later]);
    const node *values = test->matrix->values[key];
    return node_item(values, combination % node_item_count(values))->text;
}

// The place of a value among those of a matrix key, or their count if it is none of them.
static size_t place_among(const node *values, const node *value)
{
    size_t place = 0;
    while (place < node_item_count(values) &&
           strcmp(node_item(values, place)->text, value->text) != 0)
        place++;
    return place;
}

size_t matrix_reference(const suite_test *test, size_t combination)
{
    size_t stride = test->combinations;
    for (size_t key = 0; test->reference && matrix_key(test, key); key++) {
        const node *values = test->matrix->values[key],
                   *wanted = node_get(test->reference, matrix_key(test, key));
        stride /= node_item_count(values);
        if (!wanted)
            continue;
        combination -= combination / stride % node_item_count(values) * stride;
        combination += place_among(values, wanted) * stride;
    }
    return combination;
}

static bool read_matrix(const suite *self, suite_test *test, pxi_error *error)
{
    static const char example[] = "matrix: {backend: [sw, gl]}";
    const node *matrix = test->matrix = node_get(test->keys, "matrix");
    test->combinations = 1;
    if (matrix && !expect_kind(self, matrix, NODE_MAP, "matrix", example, error))
        return false;
    for (size_t index = 0; matrix && index < matrix->count; index++) {
        const node *key = matrix->keys[index];
        if (!is_placeholder_name(key->text) || words_contain(BUILT_IN_PLACEHOLDERS, key->text))
            return fail_at(self->tree, key, error,
                           "matrix: '%s' cannot be a key; start with a letter, go on with letters, "
                           "digits, _ or -, and avoid: " BUILT_IN_PLACEHOLDERS,
                           key->text);
        if (!expect_texts(self, matrix->values[index], key->text, example, error))
            return false;
        test->combinations *= node_item_count(matrix->values[index]);
        if (test->combinations > SUITE_MOST_CASES)
            return fail_at(self->tree, key, error, "matrix: more than %d combinations",
                           SUITE_MOST_CASES);
    }
    return true;
}

static bool read_reference(const suite *self, suite_test *test, pxi_error *error)
{
    static const char example[] = "matrix: {backend: [sw, gl]} with reference: {backend: sw}";
    const node *reference = test->reference = node_get(test->keys, "reference");
    if (!reference)
        return true;
    if (!expect_kind(self, reference, NODE_MAP, "reference", example, error))
        return false;
    bool has_others = false;
    for (size_t index = 0; index < reference->count; index++) {
        const node *key = reference->keys[index], *value = reference->values[index],
                   *values = node_get(test->matrix, key->text);
        if (!values)
            return fail_at(self->tree, key, error,
                           "reference: '%s' is no key of this test's matrix; for example: %s",
                           key->text, example);
        if (!expect_kind(self, value, NODE_TEXT, key->text, example, error))
            return false;
        if (place_among(values, value) == node_item_count(values))
            return fail_at(self->tree, value, error,
                           "reference: the matrix has no such value of '%s' as '%s'; one is '%s'",
                           key->text, value->text, node_item(values, 0)->text);
        has_others |= node_item_count(values) > 1;
    }
    return has_others ||
           fail_at(self->tree, reference, error,
                   "reference: no other case would be held to it; for example: %s", example);
}

static bool read_golden(const suite *self, suite_test *test, pxi_error *error)
{
    const node *golden = node_get(test->keys, "golden");
    test->golden_is_optional = golden && strcmp(golden->text, "optional") == 0;
    return !golden || (test->golden_is_optional && test->reference) ||
           fail_at(self->tree, golden, error,
                   "golden: this can only be 'optional', in a test that has a 'reference'");
}

static bool read_kind(const suite *self, suite_test *test, pxi_error *error)
{
    for (test_kind kind = 0; kind < KIND_COUNT; kind++) {
        const node *subject = node_get(test->keys, test_kind_keys[kind]);
        if (subject && test->subject)
            return fail_at(self->tree, subject, error,
                           "'%s' has both '%s' and '%s'; make them two tests", test->name,
                           test_kind_keys[test->kind], test_kind_keys[kind]);
        if (subject) {
            test->subject = subject;
            test->kind = kind;
        }
    }
    return test->subject || fail_at(self->tree, test->keys, error,
                                    "'%s' needs one of capture, trace, run or images", test->name);
}

static bool read_test(const suite *self, suite_test *test, const node *keys, pxi_error *error)
{
    test->keys = keys;
    if (!expect_kind(self, keys, NODE_MAP, "a test", "- name: gears", error) ||
        !validate_keys(self, keys,
                       "name capture trace run images each matrix reference golden overrides",
                       error))
        return false;
    const node *name = node_get(keys, "name"), *each = node_get(keys, "each");
    if (!name)
        return fail_at(self->tree, keys, error, "this test has no name; add 'name: ...'");
    if (!expect_kind(self, name, NODE_TEXT, "name", "name: gears", error))
        return false;
    test->name = name->text;
    if (!name_check(test->name, error))
        return fail_at(self->tree, name, error, "%s", error->message);
    return read_kind(self, test, error) && read_matrix(self, test, error) &&
           read_reference(self, test, error) && read_golden(self, test, error) &&
           (!each || expect_texts(self, each, "each", "each: assets/*.svg", error)) &&
           validate_test(self, test, error);
}

static bool check_names_differ(const suite *self, pxi_error *error)
{
    char **names = must_allocate(self->test_count, sizeof *names);
    for (size_t index = 0; index < self->test_count; index++)
        names[index] = (char *)self->tests[index].name;
    size_t pair[2];
    bool collide = names_collide(names, self->test_count, true, pair);
    free(names);
    if (!collide)
        return true;
    const node *first = node_get(self->tests[pair[0]].keys, "name");
    const node *second = node_get(self->tests[pair[1]].keys, "name");
    return fail_at(self->tree, second, error,
                   "duplicate name: '%s' would share a folder of goldens with '%s' on line %zu; "
                   "rename one of them",
                   second->text, first->text, first->line);
}

static bool read_tests(suite *self, const node *tests, pxi_error *error)
{
    if (!tests || tests->kind == NODE_EMPTY || (tests->kind == NODE_LIST && tests->count == 0))
        return fail_at(self->tree, tests ? tests : self->tree->root, error,
                       "the suite has no tests; list them under 'tests:'");
    if (!expect_kind(self, tests, NODE_LIST, "tests", "- name: gears", error))
        return false;
    self->tests = must_allocate(tests->count, sizeof *self->tests);
    for (; self->test_count < tests->count; self->test_count++)
        if (!read_test(self, &self->tests[self->test_count], tests->values[self->test_count],
                       error))
            return false;
    return check_names_differ(self, error);
}

static bool read_goldens(suite *self, const node *goldens, pxi_error *error)
{
    char *filled =
        placeholders_fill(&(placeholders){0}, goldens ? goldens->text : "goldens", error);
    if (goldens && !filled)
        return fail_at(self->tree, goldens, error, "goldens: %s", error->message);
    bool ok = !goldens || (*filled && !strchr(filled, '\\')) ||
              fail_at(self->tree, goldens, error, "goldens: name a folder, with / between parts");
    char *folder = name_as_typed(filled);
    self->goldens = ok ? path_join(self->folder, folder) : NULL;
    free(folder);
    free(filled);
    return ok;
}

static bool read_top(suite *self, const node *root, pxi_error *error)
{
    if (!expect_kind(self, root, NODE_MAP, "the suite", "tests: [...]", error))
        return false;
    const node *version = node_get(root, "version"), *goldens = node_get(root, "goldens");
    if (version && !words_contain("1 1.0", version->text))
        return fail_at(self->tree, version, error,
                       "this pixinspect reads version 1, not '%s'; a later release may",
                       version->text);
    if (!expect_keys(self, root, "version goldens defaults tests overrides", error) ||
        (goldens && !expect_kind(self, goldens, NODE_TEXT, "goldens", "goldens: goldens", error)))
        return false;
    if (!read_goldens(self, goldens, error))
        return false;
    const node *defaults = node_get(root, "defaults");
    if (defaults && defaults->kind != NODE_EMPTY) {
        self->defaults = defaults;
        if (!expect_kind(self, defaults, NODE_MAP, "defaults", "defaults: {timeout: 60}", error) ||
            !validate_keys(self, defaults, "overrides", error))
            return false;
    }
    self->overrides = node_get(root, "overrides");
    return validate_overrides(self, self->overrides, true, error) &&
           read_tests(self, node_get(root, "tests"), error);
}

bool suite_parse(suite *self, const char *path, const char *bytes, size_t size, pxi_error *error)
{
    *self = (suite){
        .file = path, .tree = must_allocate(1, sizeof(yaml_tree)), .folder = path_parent(path)};
    return yaml_tree_parse(self->tree, path, bytes, size, error) &&
           read_top(self, self->tree->root, error);
}

bool suite_load(suite *self, const char *path, pxi_error *error)
{
    *self = (suite){0};
    FILE *stream = fopen(path, "rbe");
    if (!stream && errno == ENOENT)
        return pxi_fail(
            error, "%s: no such suite file; 'pixinspect init' writes one, and -c names another",
            path);
    if (!stream)
        return pxi_fail_errno(error, "%s: cannot open", path);
    char *bytes = must_resize(NULL, YAML_LARGEST_FILE + 1, 1);
    size_t size = fread(bytes, 1, YAML_LARGEST_FILE + 1, stream);
    bool loaded = (!ferror(stream) || pxi_fail_errno(error, "%s: cannot read", path)) &&
                  (size <= YAML_LARGEST_FILE ||
                   pxi_fail(error, "%s: a suite file may have at most 8 MiB", path)) &&
                  suite_parse(self, path, bytes, size, error);
    free(bytes);
    fclose(stream);
    return loaded;
}

void suite_release(suite *self)
{
    if (self->tree)
        yaml_tree_release(self->tree);
    free(self->tree);
    free(self->tests);
    free(self->goldens);
    free(self->own_goldens);
    free(self->folder);
    *self = (suite){0};
}
