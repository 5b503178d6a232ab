// Gives each process and thread of a seeded run a key, from which its random bytes and its process
// id follow. A key is made from the key of the thread that started it, and from how many that
// thread had started before. So it does not depend on the order in which they happen to run.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// Seeded ids have seven digits, and lie above every id that Linux can give.
enum {
    LINEAGE_FIRST_ID = 4194305,
    LINEAGE_LAST_ID = 9999999,
    LINEAGE_ID_DIGITS = 7,
    LINEAGE_DRAWS_KEPT = 64,
};

// What all processes of the run know of the random numbers that any of them has drawn.
struct recent_draws {
    _Atomic uint32_t count;
    _Atomic bool have_named_a_file;
    _Atomic uint64_t values[LINEAGE_DRAWS_KEPT]; // a ring
};

// Whether the run has a seed. The other functions need it to have returned true.
bool lineage_is_seeded(void);
const char *lineage_folder(void);
struct recent_draws *lineage_recent_draws(void);

uint64_t lineage_mix(uint64_t key, uint64_t value);
uint64_t lineage_thread_key(void);
// The key for the next process that the calling thread starts.
uint64_t lineage_next_child_key(void);
// The same for a thread, which then takes it on.
uint64_t lineage_next_thread_key(void);
void lineage_begin_thread(uint64_t key);

// A program that is started with this variable set to a key, in hexadecimal, takes that key.
#define LINEAGE_ENV_KEY "PIXINSPECT_SEED_KEY"

// A process knows itself and its ancestors by their seeded ids. It knows its children by their real
// ones, as the kernel reports them in many ways. Both functions leave any other id as it is, and
// take a negative one for a process group.
pid_t lineage_seeded_id(pid_t real);
pid_t lineage_real_id(pid_t seeded);
