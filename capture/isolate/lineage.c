#include "capture/isolate/lineage.h"

#include "capture/isolate/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_PROCESSES = 1 << 18
};

// Keeps apart the keys that are made from one.
enum purpose {
    FOR_PROGRAM,
    FOR_STARTER,
    FOR_ID,
    FOR_MAIN_THREAD,
    FOR_THREAD,
    FOR_UNANNOUNCED_THREAD,
    FOR_CHILD,
    FOR_UNANNOUNCED_CHILD,
};

// This has one layout in 32-bit and 64-bit programs.
struct process {
    uint64_t key;
    _Atomic pid_t real_id; // set last
    pid_t seeded_id;
    int32_t parent;     // its place in the table, or -1
    uint32_t is_tested; // it is the tested program or descends from it, and is no wrapper
    uint32_t programs;  // how many it has run: exec keeps the id, and must not repeat the bytes
    _Atomic uint32_t unannounced_children;
};

// All processes of the run share this, as a file. Entries are only ever added.
static struct table {
    struct recent_draws draws;
    struct process processes[MAX_PROCESSES];
    _Atomic uint32_t count;
} * table;

static struct process *self;
static char folder[PATH_MAX];
static uint64_t program_key;
static _Atomic uint32_t unannounced_threads;
static _Thread_local struct {
    uint64_t key, forking_key;
    uint32_t threads, children; // that it has started
} thread;

// The last step is SplitMix64's, in which every bit of the input changes half of the output's.
uint64_t lineage_mix(uint64_t key, uint64_t value)
{
    uint64_t bits = key + (value + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static uint64_t derive(uint64_t key, enum purpose purpose, uint64_t number)
{
    return lineage_mix(lineage_mix(key, purpose), number);
}

// Linux uses ids again, so the search starts with the newest.
static struct process *find(pid_t id)
{
    uint32_t count = table->count;
    for (uint32_t i = count < MAX_PROCESSES ? count : MAX_PROCESSES; i-- > 0;) {
        struct process *entry = &table->processes[i];
        if (entry->real_id && (entry->real_id == id || entry->seeded_id == id))
            return entry;
    }
    return NULL;
}

// When the table is full, a process still has its key, but no other knows of it.
static struct process *add(pid_t real_id, uint64_t key, const struct process *parent)
{
    static struct process unlisted;
    uint32_t place = table->count++;
    struct process *entry = place < MAX_PROCESSES ? &table->processes[place] : &unlisted;
    uint64_t id = derive(key, FOR_ID, 0) % (LINEAGE_LAST_ID - LINEAGE_FIRST_ID + 1);
    entry->key = key;
    // The first process of a namespace has duties that go by its id.
    entry->seeded_id = real_id > 1 ? LINEAGE_FIRST_ID + (pid_t)id : real_id;
    entry->parent = parent && parent != &unlisted ? (int32_t)(parent - table->processes) : -1;
    entry->is_tested = parent && parent->is_tested;
    entry->real_id = real_id;
    return entry;
}

static void begin_program(struct process *process)
{
    self = process;
    program_key = derive(self->key, FOR_MAIN_THREAD, self->programs++);
    unannounced_threads = 0;
    lineage_begin_thread(program_key);
}

static void before_fork(void)
{
    thread.forking_key = lineage_next_child_key();
}

static void after_fork(void)
{
    begin_program(add(NEXT(getpid)(), thread.forking_key, self));
}

// A process that runs as another user cannot open the file, and gets a table of its own.
static struct table *open_table(void)
{
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/processes", folder);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool shared = file >= 0 && ftruncate(file, sizeof *table + sizeof(uint64_t)) == 0;
    void *memory = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE,
                        MAP_SHARED | (shared ? 0 : MAP_ANONYMOUS), shared ? file : -1, 0);
    if (file >= 0)
        close(file);
    if (memory == MAP_FAILED) {
        perror("pixinspect: --seed cannot be applied");
        _exit(125);
    }
    return memory;
}

static bool runs_tested_file(void)
{
    const char *wanted = isolate_variable(ISOLATE_ENV_PROGRAM);
    const char *running = (const char *)NEXT(getauxval)(AT_EXECFN);
    struct stat first, second;
    return wanted && running && stat(wanted, &first) == 0 && stat(running, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// The tested program's key follows from the seed alone, so a wrapper does not change its picture.
static struct process *find_own_entry(uint64_t seed)
{
    pid_t id = NEXT(getpid)(), parent_id = NEXT(getppid)();
    struct process *own = find(id), *parent = find(parent_id);
    char *handed = isolate_variable(LINEAGE_ENV_KEY);
    if (handed && *handed) {
        own = add(id, strtoull(handed, NULL, 16), parent);
        *handed = '\0'; // it is not for this one's children
    }
    bool is_inside = (own && own->is_tested) || (parent && parent->is_tested);
    bool is_first = !is_inside && runs_tested_file();
    if (own && !is_first)
        return own;
    if (!parent || is_first)
        parent = add(parent_id, derive(seed, FOR_STARTER, is_first ? 0 : table->count + 1), NULL);
    own = add(id,
              is_first ? derive(seed, FOR_PROGRAM, 0)
                       : derive(parent->key, FOR_UNANNOUNCED_CHILD, parent->unannounced_children++),
              parent);
    own->is_tested |= is_first;
    return own;
}

// Other libraries' constructors may call this before ours has run, and sanitizers before the C
// library has started.
bool lineage_is_seeded(void)
{
    static atomic_bool begun;
    if (begun || !environ || atomic_exchange(&begun, true))
        return self != NULL;
    const char *seed = isolate_variable(CAPTURE_ENV_SEED);
    const char *path = isolate_variable(ISOLATE_ENV_FOLDER);
    if (!seed || !path)
        return false;
    int saved_errno = errno;
    snprintf(folder, sizeof folder, "%s", path);
    table = open_table();
    begin_program(find_own_entry(strtoull(seed, NULL, 10)));
    pthread_atfork(before_fork, NULL, after_fork);
    errno = saved_errno;
    return true;
}

const char *lineage_folder(void)
{
    return folder;
}

struct recent_draws *lineage_recent_draws(void)
{
    return &table->draws;
}

// A driver's threads and the C library's have no key until they run the program's code.
uint64_t lineage_thread_key(void)
{
    if (!thread.key)
        thread.key = derive(program_key, FOR_UNANNOUNCED_THREAD, unannounced_threads++);
    return thread.key;
}

uint64_t lineage_next_child_key(void)
{
    return derive(lineage_thread_key(), FOR_CHILD, thread.children++);
}

uint64_t lineage_next_thread_key(void)
{
    return derive(lineage_thread_key(), FOR_THREAD, thread.threads++);
}

void lineage_begin_thread(uint64_t key)
{
    thread.key = key;
    thread.threads = thread.children = 0;
}

pid_t lineage_seeded_id(pid_t real)
{
    for (const struct process *each = self;; each = &table->processes[each->parent]) {
        if (real == each->real_id || real == -each->real_id)
            return real > 0 ? each->seeded_id : -each->seeded_id;
        if (each->parent < 0)
            return real;
    }
}

pid_t lineage_real_id(pid_t seeded)
{
    int64_t id = llabs(seeded);
    if (id < LINEAGE_FIRST_ID || id > LINEAGE_LAST_ID)
        return seeded;
    const struct process *found = id == self->seeded_id ? self : find((pid_t)id);
    return !found ? seeded : seeded > 0 ? found->real_id : -found->real_id;
}
