#include "inspector/results/verdict.h"

result_status verdict_status(const verdict *self)
{
    return self->failures ? (result_status)__builtin_ctz(self->failures) : self->unless_failed;
}

void verdict_add(verdict *self, result_status status)
{
    if (status_passes(status))
        self->unless_failed = status;
    else
        self->failures |= STATUS_BIT(status);
}

void verdict_add_error(verdict *self, const char *message)
{
    verdict_add(self, STATUS_ERROR);
    if (!self->error)
        self->error = must_copy(message);
}

void verdict_add_reason(verdict *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_format_list(format, arguments);
    va_end(arguments);
    if (!strstr(or_empty(self->reason), text))
        text_append(&self->reason, "%s%s", self->reason ? "; " : "", text);
    free(text);
}

void verdict_adopt(verdict *self, const verdict *other, unsigned except)
{
    self->failures |= other->failures & ~except;
    if (other->failures & ~except)
        verdict_add_reason(self, "%s", or_empty(other->reason));
    if (other->error)
        verdict_add_error(self, other->error);
    string_list_add_all(&self->warnings, other->warnings.items);
}

static json_t *write_passed(const void *self)
{
    return json_boolean(verdict_passes(self));
}

static json_t *write_status(const void *self)
{
    return json_string(status_name(verdict_status(self)));
}

static json_t *write_failures(const void *self)
{
    json_t *names = json_array();
    for (result_status status = 0; status < STATUS_COUNT; status++)
        if (verdict_has(self, status))
            json_array_append_new(names, json_string(status_name(status)));
    return names;
}

// Reads "status" or "failures". "passed" follows from those, so its value is ignored.
static bool read_statuses(void *self, json_t *json, pxi_error *error)
{
    result_status status;
    bool known = !json_is_string(json) || schema_read(&result_status_schema, &status, json, error);
    if (known && json_is_string(json))
        verdict_add(self, status);
    for (size_t index = 0; known && index < json_array_size(json); index++)
        known = read_statuses(self, json_array_get(json, index), error);
    return known;
}

#define DERIVED(writer)                          \
    .type = &(const schema)                      \
    {                                            \
        .write = (writer), .read = read_statuses \
    }

SCHEMA(verdict, {"passed", DERIVED(write_passed)}, {"status", DERIVED(write_status)},
       {"failures", DERIVED(write_failures)}, {"reason", VALUE(verdict, reason), IF_SET},
       {"error", VALUE(verdict, error), IF_SET},
       {"warnings", LIST(verdict, warnings, string), IF_SET});

bool verdict_is_sound(const json_t *stored)
{
    const json_t *failures = json_object_get(stored, "failures");
    result_status status = STATUS_ERROR, failure = STATUS_ERROR;
    bool passed = json_get_flag(stored, "passed"), is_listed = false;
    bool ok = json_is_array(failures) &&
              name_find(status_name, json_get_text(stored, "status"), &status) &&
              passed == status_passes(status);
    for (size_t index = 0; ok && index < json_array_size(failures); index++) {
        const char *name = or_empty(json_string_value(json_array_get(failures, index)));
        ok = !passed && name_find(status_name, name, &failure) && !status_passes(failure);
        is_listed |= failure == status;
    }
    return ok && (passed || is_listed);
}
