#include "inspector/results/variation.h"

// Neighbouring rows with the same advice share it in the explanation.
static const struct {
    const char *name;   // in JSON
    const char *source; // follows "the program used"
    const char *advice;
} variation_table[CAPTURE_VARIATION_COUNT] = {
    [CAPTURE_VARIATION_RANDOMNESS] = {"randomness", "the system's randomness", "set 'seed: 1'"},
    [CAPTURE_VARIATION_PROCESS_ID] = {"process-id", "its process id", "set 'seed: 1'"},
    [CAPTURE_VARIATION_HOME] = {"home", "files that it saves in the home folder",
                                "set 'home: fresh'"},
    [CAPTURE_VARIATION_REAL_TIME] = {"real-time", "the real time",
                                     "use 'capture' without 'real-time'"},
    [CAPTURE_VARIATION_NETWORK] = {"network", "the network", "give it local data"},
    [CAPTURE_VARIATION_THREADS] = {"threads", "a thread that does not come to rest",
                                   "wait for what it does with 'wait output' or 'wait stable'"},
};

char *variation_explain(variation_set used)
{
    if (!used)
        return must_copy("no source of variation was seen; look for threads that race, and for "
                         "memory that is read before it is written");
    char *text = must_copy("the program used ");
    for (unsigned source = 0; used; source++) {
        if (!(used & VARIATION_BIT(source)))
            continue;
        used &= ~VARIATION_BIT(source);
        const char *advice = variation_table[source].advice;
        text_append(&text, "%s", variation_table[source].source);
        if (used && text_equals(advice, variation_table[__builtin_ctz(used)].advice))
            text_append(&text, " and ");
        else
            text_append(&text, " (%s)%s", advice, used ? ", " : "");
    }
    return text;
}

static const char *variation_name(unsigned source)
{
    return source < CAPTURE_VARIATION_COUNT ? variation_table[source].name : NULL;
}

static json_t *write_names(const void *value)
{
    json_t *names = json_array();
    for (unsigned source = 0; variation_name(source); source++)
        if (*(const variation_set *)value & VARIATION_BIT(source))
            json_array_append_new(names, json_string(variation_name(source)));
    return names;
}

// A name from a later release is passed over: the set only explains a verdict.
static bool read_names(void *value, json_t *names, pxi_error *error)
{
    (void)error;
    for (size_t index = 0; index < json_array_size(names); index++) {
        const char *name = json_string_value(json_array_get(names, index));
        unsigned source;
        if (!name)
            return false;
        if (name_find(variation_name, name, &source))
            *(variation_set *)value |= VARIATION_BIT(source);
    }
    return json_is_array(names);
}

const schema variation_set_schema = {sizeof(variation_set), .write = write_names,
                                     .read = read_names};
