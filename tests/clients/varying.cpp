// Uses what differs from run to run. Each word of its command line is one thing to do, and it then
// draws a frame in the colour of all that it has printed.
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <map>
#include <netinet/in.h>
#include <pwd.h>
#include <random>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#include "tests/clients/headless.h"
#include "tests/clients/pattern.h"

#define REQUIRE(condition) require(condition, #condition)

static const char *own_path;
static uint64_t colour;

static void require(bool holds, const char *text)
{
    if (!holds) {
        perror(text);
        _exit(3);
    }
}

static void show(const char *name, uint64_t value)
{
    printf("%s=%llu\n", name, (unsigned long long)value);
    fflush(stdout);
    colour = colour * 31 + value;
}

static uint64_t draw()
{
    uint64_t value = 0;
    REQUIRE(getrandom(&value, sizeof value, 0) == sizeof value);
    return value;
}

static uint64_t read_from(int file)
{
    uint64_t value = 0;
    REQUIRE(read(file, &value, sizeof value) == sizeof value);
    close(file);
    return value;
}

static uint64_t read_from(FILE *stream)
{
    uint64_t value = 0;
    REQUIRE(fread(&value, sizeof value, 1, stream) == 1);
    fclose(stream);
    return value;
}

static void use_every_source()
{
    uint64_t value = 0;
    volatile int flags = O_RDONLY; // which makes this the fortified open
    show("getrandom", draw());
    REQUIRE(syscall(SYS_getrandom, &value, sizeof value, 0) == sizeof value);
    show("syscall", value);
    REQUIRE(getentropy(&value, sizeof value) == 0);
    show("getentropy", value);
    show("open", read_from(open("/dev/urandom", flags)));
    int devices = open("/dev", O_RDONLY);
    show("openat", read_from(openat(devices, "random", O_RDONLY)));
    show("fopen", read_from(fopen("/dev/urandom", "rb")));
    show("fdopen", read_from(fdopen(openat(devices, "urandom", O_RDONLY), "rb")));
    REQUIRE(bool(std::ifstream("/dev/urandom").read((char *)&value, sizeof value)));
    show("ifstream", value);
#if __GLIBC_PREREQ(2, 36)
    show("arc4random", arc4random());
    show("arc4random_uniform", arc4random_uniform(4000000000u));
#endif
    show("random_device", std::random_device()());
    show("auxiliary", *(const uint64_t *)getauxval(AT_RANDOM));
    show("monotonic", std::chrono::steady_clock::now().time_since_epoch().count() / 1000000000);
    show("getpid", getpid());
    show("getppid", getppid());
}

// With REVERSED set, the second thread and the second child draw before the first.
static void use_company()
{
    int gates[2][2];
    const int order[] = {getenv("REVERSED") != nullptr, getenv("REVERSED") == nullptr};
    for (int *gate : gates)
        REQUIRE(pipe(gate) == 0);
    auto draw_in_turn = [&](int which, const char *name) {
        char go;
        REQUIRE(read(gates[which][0], &go, 1) == 1);
        show(name, draw());
    };
    pid_t children[2];
    for (int i = 0; i < 2; i++) {
        if ((children[i] = fork()) == 0) {
            draw_in_turn(i, i ? "child1" : "child0");
            show(i ? "child1_id" : "child0_id", getpid());
            _exit(0);
        }
    }
    for (int i : order)
        REQUIRE(write(gates[i][1], "", 1) == 1 && waitpid(children[i], nullptr, 0) == children[i]);
    std::thread threads[] = {std::thread(draw_in_turn, 0, "thread0"),
                             std::thread(draw_in_turn, 1, "thread1")};
    for (int i : order) {
        REQUIRE(write(gates[i][1], "", 1) == 1);
        threads[i].join();
    }
    const char *words[] = {own_path, "spawned", nullptr};
    REQUIRE(posix_spawn(children, own_path, nullptr, nullptr, (char **)words, environ) == 0);
    REQUIRE(waitpid(children[0], nullptr, 0) == children[0]);
    REQUIRE(system("echo shell_id=$$; echo 'shell'=$(od -An -tu8 -N8 </dev/urandom | tr -d ' ')") ==
            0);
}

static volatile pid_t sender;

static bool came_from(pid_t id)
{
    bool came = sender == id;
    sender = 0;
    return came;
}

static void use_own_id()
{
    const pid_t id = getpid();
    struct sigaction action = {}, installed;
    action.sa_sigaction = [](int, siginfo_t *info, void *) { sender = info->si_pid; };
    action.sa_flags = SA_SIGINFO;
    REQUIRE(sigaction(SIGUSR1, &action, nullptr) == 0 &&
            sigaction(SIGUSR1, nullptr, &installed) == 0);
    REQUIRE(installed.sa_sigaction == action.sa_sigaction);
    REQUIRE(syscall(SYS_getpid) == id && syscall(SYS_gettid) == id);
    REQUIRE(kill(id, SIGUSR1) == 0 && came_from(id));
    REQUIRE(raise(SIGUSR1) == 0 && came_from(id));
    REQUIRE(syscall(SYS_tgkill, id, syscall(SYS_gettid), SIGUSR1) == 0 && came_from(id));
    REQUIRE(sigqueue(id, SIGUSR1, sigval{}) == 0 && came_from(id));
    REQUIRE(getpgrp() == id && kill(-id, SIGUSR1) == 0 && came_from(id));
    REQUIRE(setpriority(PRIO_PROCESS, id, getpriority(PRIO_PROCESS, 0)) == 0);

    std::string name, folder = "/proc/" + std::to_string(id);
    std::ifstream(folder + "/task/" + std::to_string(id) + "/comm") >> name;
    REQUIRE(name == "varying" && access((folder + "/exe").c_str(), X_OK) == 0);

    int ends[2], status;
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    REQUIRE(fcntl(ends[0], F_SETOWN, id) == 0 && fcntl(ends[0], F_GETOWN) == id);
    pid_t child = fork(), told = getpid();
    if (child == 0) {
        REQUIRE(getppid() == id && told != id && setpgid(told, told) == 0);
        REQUIRE(write(ends[1], &told, sizeof told) == sizeof told);
        pause();
    }
    REQUIRE(read(ends[0], &told, sizeof told) == sizeof told && getpgid(child) == child);
    REQUIRE(kill(told, SIGKILL) == 0 && waitpid(told, &status, 0) == child && WIFSIGNALED(status));

    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(ucred))] = {};
    iovec byte = {control, 1};
    msghdr message = {nullptr, 0, &byte, 1, control, sizeof control, 0};
    *CMSG_FIRSTHDR(&message) = {CMSG_LEN(sizeof(ucred)), SOL_SOCKET, SCM_CREDENTIALS};
    ucred own = {id, getuid(), getgid()};
    memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &own, sizeof own);
    REQUIRE(sendmsg(ends[0], &message, 0) == 1);
}

// Holds files that are named after its id and after random bytes, until the run that shares its
// folder holds its own.
static void use_unique_names()
{
    char digits[17];
    snprintf(digits, sizeof digits, "%016llx", (unsigned long long)draw());
    const std::string tags[] = {std::to_string(getpid()), digits};
    for (const std::string &tag : tags) {
        std::string name = "/varying-" + tag, folder = "/tmp" + name, file = folder + "/XXXXXX";
        REQUIRE(mkdir(folder.c_str(), 0700) == 0 && mkstemp(&file[0]) >= 0);
        REQUIRE(access(file.c_str(), F_OK) == 0 && unlink(file.c_str()) == 0);
        REQUIRE(creat((getenv("TMPDIR") + name).c_str(), 0) >= 0);
        REQUIRE(shm_open((name + ".shm").c_str(), O_RDWR | O_CREAT | O_EXCL, 0600) >= 0);
    }
    sockaddr_un address = {AF_UNIX, ""};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "varying-%d", getpid());
    REQUIRE(bind(socket(AF_UNIX, SOCK_STREAM, 0), (sockaddr *)&address, sizeof address) == 0);
    REQUIRE(open("meeting", getenv("REVERSED") ? O_RDONLY : O_WRONLY) >= 0);
    for (const std::string &tag : tags)
        REQUIRE(rmdir(("/tmp/varying-" + tag).c_str()) == 0 &&
                shm_unlink(("/varying-" + tag + ".shm").c_str()) == 0);
}

static void count_runs()
{
    const char *home = getenv("HOME");
    std::string path = std::string(home ? home : "") + "/.varying";
    uint64_t runs = 0;
    std::ifstream(path) >> runs;
    std::ofstream(path) << runs + 1;
    show("runs", runs);
}

// The address is none, so nothing leaves the process.
static void use_network()
{
    sockaddr_in address = {};
    address.sin_family = AF_INET;
    REQUIRE(connect(-1, (sockaddr *)&address, sizeof address) != 0);
}

namespace game
{
__attribute__((noinline)) void wait_for_ever(int ready)
{
    REQUIRE(write(ready, "", 1) == 1);
    for (;;)
        pause();
}
} // namespace game

// A thread can have only one tracer, and that of this child's main thread is its parent.
static void start_traced_child()
{
    if (fork() == 0) {
        std::thread(pause).detach();
        ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
        pause();
    }
}

// Chromium's sandbox starts such a child, in which not even errno can be used.
static void exit_without_thread_storage()
{
    alignas(64) static char stack[1 << 16], storage[1 << 16];
    int status = -1;
    pid_t child = clone([](void *) -> int { _exit(chdir("/")); }, stack + sizeof stack,
                        CLONE_VM | CLONE_VFORK | CLONE_SETTLS | SIGCHLD, nullptr, nullptr,
                        storage + sizeof storage / 2);
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void hang()
{
    int ends[2];
    char byte;
    REQUIRE(pipe(ends) == 0);
    for (int i = 0; i < 3; i++) {
        std::thread worker(game::wait_for_ever, ends[1]);
        pthread_setname_np(worker.native_handle(), "loader");
        worker.detach();
        REQUIRE(read(ends[0], &byte, 1) == 1);
    }
    puts("hanging");
    fflush(stdout);
    REQUIRE(read(ends[0], &byte, 1) == 1);
}

int main(int count, char **words)
{
    const std::map<std::string, void (*)()> actions = {
        {"sources", use_every_source},
        {"company", use_company},
        {"spawned", [] { show("spawned", draw()), _exit(0); }},
        {"own-id", use_own_id},
        {"names", use_unique_names},
        {"getrandom", [] { show("getrandom", draw()); }},
        {"user", [] { printf("user=%s\n", getpwuid(getuid())->pw_dir); }},
        {"count-runs", count_runs},
        {"clock", [] { show("clock", time(nullptr) > 0); }},
        {"network", use_network},
        {"traced-child", start_traced_child},
        {"bare-child", exit_without_thread_storage},
        {"hang", hang},
    };
    own_path = words[0];
    for (int i = 1; i < count; i++)
        actions.at(words[i])();
    REQUIRE(open_headless());
    draw_pattern(17, (int)(colour % 251), (int)(colour / 251 % 251));
    eglSwapBuffers(display, surface);
}
