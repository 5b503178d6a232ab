#include "inspector/profile/ledger.h"

enum {
    CALLS_KEPT = 4,
    // What the hook needs to look at a GL call, and to enter an object with its stack.
    CALL_COST_NS = 100,
    CHANGE_COST_NS = 2000,
};

static ledger_caller *caller_at(ledger *self, uint32_t number)
{
    while (self->callers.count <= number)
        LIST_ADD(self->callers, (ledger_caller){0});
    return &self->callers.items[number];
}

// Adds an object to the sums, or with a sign of -1 takes it away.
static void count_object(ledger *self, const gpu_object *object, double sign)
{
    if (!(object->flags & LEDGER_IN_DEVICE_MEMORY)) {
        self->bytes += sign * object->bytes;
        self->unsized += object->flags & LEDGER_UNSIZED ? sign : 0;
    }
    int pool = pool_of(object);
    for (growth_unit unit = 0; self->counts && unit < GROWTH_UNITS; unit++) {
        double change = unit == IN_BYTES ? sign * object->bytes : sign;
        trend_add(&self->trends[pool][unit], self->frame, change);
        trend_add(&caller_at(self, object->caller)->trends[pool][unit], self->frame, change);
    }
}

static void forget_object(ledger *self, gpu_object *object)
{
    if (object->is_alive)
        count_object(self, object, -1);
    free(object->description);
    free(object->label);
    *object = (gpu_object){0};
}

static void note_freed(ledger *self, const gpu_object *object)
{
    ledger_caller *caller = caller_at(self, object->caller);
    if (object->is_new) {
        caller->frees_new = true;
        caller->longest_life = PXI_MAX(caller->longest_life, self->frame - object->frame);
    } else {
        LIST_ADD(self->older_freed, (gpu_object){.bytes = object->bytes,
                                                 .caller = object->caller,
                                                 .kind = object->kind,
                                                 .frame = self->frame});
    }
}

// `texts` is empty for an object that is gone.
static void change_object(ledger *self, const struct ledger_entry *entry, const string_list *texts)
{
    char key[24];
    snprintf(key, sizeof key, "%" PRIx64, entry->number);
    gpu_object *object = KEYED_ITEM(self->objects, key);
    const gpu_object before = *object;
    if (before.is_alive && self->counts && texts->count == 0)
        note_freed(self, object);
    forget_object(self, object);
    if (texts->count == 0)
        return;
    *object = (gpu_object){must_copy(texts->items[0]),
                           text_unless_empty(texts->items[1]),
                           (double)entry->amount,
                           entry->caller,
                           entry->kind,
                           entry->flags,
                           .is_alive = true,
                           .is_new = before.is_alive ? before.is_new : self->counts,
                           .frame = before.is_alive ? before.frame : self->frame};
    count_object(self, object, 1);
    self->unsized_changed |= self->counts && entry->flags & LEDGER_UNSIZED;
}

static void begin_frame(ledger *self, const struct ledger_entry *entry, uint32_t warm_up,
                        uint32_t wanted)
{
    self->frame = (uint32_t)entry->number;
    self->warm_up = warm_up;
    self->is_measured = self->frame >= warm_up;
    self->is_past = self->is_measured && wanted && self->frame - warm_up >= wanted;
    self->counts = self->is_measured && entry->type == LEDGER_FRAME;
    if (entry->type == LEDGER_FRAME || self->is_past)
        return;
    self->has_begun = true;
    self->start = self->frame;
    self->measured_starts += self->is_measured;
    FOR_EACH (gpu_object, object, self->objects)
        forget_object(self, object);
}

static void apply(ledger *self, const struct ledger_entry *entry, const string_list *texts)
{
    ledger_caller *caller = caller_at(self, entry->caller);
    if (entry->type == LEDGER_CALLER) {
        string_list_release(&caller->addresses);
        string_list_add_all(&caller->addresses, texts->items);
    } else if (entry->type == LEDGER_TALLY && self->counts) {
        caller->counts[entry->kind] += (double)entry->number;
        caller->amounts[entry->kind] += (double)entry->amount;
    } else if (entry->type == LEDGER_OBJECT || entry->type == LEDGER_GONE) {
        change_object(self, entry, texts);
    }
    if (self->counts)
        self->cost_ns +=
            entry->type == LEDGER_FRAME ? (double)entry->amount * CALL_COST_NS : CHANGE_COST_NS;
    self->peak_bytes = fmax(self->is_measured ? self->peak_bytes : 0, self->bytes);
    self->peak_unsized = fmax(self->is_measured ? self->peak_unsized : 0, self->unsized);
}

static bool is_sound(const struct ledger_entry *entry, size_t texts)
{
    return entry->type <= LEDGER_TALLY && entry->caller < LEDGER_MAX_CALLERS &&
           entry->kind < (entry->type == LEDGER_TALLY ? LEDGER_TALLY_KINDS : LEDGER_OBJECT_KINDS) &&
           (entry->type == LEDGER_CALLER ? texts <= LEDGER_MAX_CALLS
                                         : texts == (entry->type == LEDGER_OBJECT ? 2 : 0));
}

bool ledger_receive(ledger *self, const record *received, uint32_t warm_up, uint32_t wanted)
{
    const char *at = received->body, *end = at + received->body_size;
    bool sound = true;
    while (sound && at < end) {
        struct ledger_entry entry;
        if ((size_t)(end - at) < sizeof entry)
            return false;
        memcpy(&entry, at, sizeof entry);
        at += sizeof entry;
        if (entry.text_size > (size_t)(end - at) || (entry.text_size && at[entry.text_size - 1]))
            return false;
        string_list texts = {0};
        for (const char *last = at + entry.text_size; at < last; at += strlen(at) + 1)
            string_list_add(&texts, at);
        sound = is_sound(&entry, texts.count);
        if (sound && (entry.type == LEDGER_FRAME || entry.type == LEDGER_START))
            begin_frame(self, &entry, warm_up, wanted);
        if (sound && !self->is_past)
            apply(self, &entry, &texts);
        string_list_release(&texts);
    }
    return sound;
}

void ledger_release(ledger *self)
{
    self->counts = false;
    FOR_EACH (gpu_object, object, self->objects)
        forget_object(self, object);
    FOR_EACH (ledger_caller, caller, self->callers)
        string_list_release(&caller->addresses);
    string_map_release(&self->objects.numbers);
    free(self->objects.items);
    free(self->older_freed.items);
    free(self->callers.items);
    *self = (ledger){0};
}

// The templates of C++'s library are compiled into the program, and would hide who used them.
static bool is_of_standard_library(const code_symbol *symbol)
{
    if (symbol->file)
        return is_cxx_library_header(symbol->file);
    const char *name = or_empty(symbol->function), *space = strstr(name, "std::");
    return (space && space < name + strcspn(name, "<(")) || text_starts_with(name, "__gnu_cxx::");
}

string_list ledger_stack(const ledger *self, uint32_t caller, symbolizer *symbols)
{
    string_list stack = {0};
    FOR_EACH (char *const, address, self->callers.items[caller].addresses) {
        const code_symbol *symbol =
            stack.count < CALLS_KEPT ? symbolizer_lookup(symbols, *address) : NULL;
        if (symbol && !is_of_standard_library(symbol) && !text_equals(symbol->function, "_start"))
            string_list_take(&stack, symbol_describe(symbol));
    }
    return stack;
}
