#include "inspector/process/authority.h"

#include "inspector/process/private_folder.h"

#include <sys/mman.h>
#include <sys/random.h>

// The one entry is for any host and display: a family, then four strings with big-endian lengths.
static bool write_entry(const x_authority *authority, int file)
{
    static const char fields[] = "\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10";
    char entry[sizeof fields - 1 + X_COOKIE_SIZE];
    memcpy(mempcpy(entry, fields, sizeof fields - 1), authority->cookie, X_COOKIE_SIZE);
    return write(file, entry, sizeof entry) == sizeof entry;
}

bool authority_create(x_authority *authority)
{
    uint64_t names[3];
    if (getrandom(authority->cookie, X_COOKIE_SIZE, 0) != X_COOKIE_SIZE ||
        getrandom(names, sizeof names, 0) != sizeof names)
        return false;
    // TMPDIR may be closed to other users, and the server has its socket in /tmp in any case.
    snprintf(authority->folder, sizeof authority->folder, "/tmp/.pixinspect-%016" PRIx64, names[0]);
    snprintf(authority->program_path, sizeof authority->program_path,
             "%s/%016" PRIx64 "%016" PRIx64, authority->folder, names[1], names[2]);
    int file = authority->server_file = memfd_create("pixinspect-xauthority", MFD_CLOEXEC);
    snprintf(authority->server_path, sizeof authority->server_path, "/proc/%d/fd/%d", (int)getpid(),
             file);
    if (file < 0 || write_entry(authority, file))
        return file >= 0;
    close(file);
    return false;
}

// The modes are set afterwards, so that the umask has no say.
void authority_publish(x_authority *authority)
{
    bool has_folder = mkdir(authority->folder, 0700) == 0 && chmod(authority->folder, 0711) == 0;
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int file = has_folder ? open(authority->program_path, flags, 0600) : -1;
    if (file < 0)
        return;
    authority->is_published = write_entry(authority, file) && fchmod(file, 0644) == 0;
    close(file);
}

const char *authority_path(const x_authority *authority)
{
    return authority->is_published ? authority->program_path : authority->server_path;
}

void authority_release(x_authority *authority)
{
    private_folder_remove(&(private_folder){.path = authority->folder});
    close(authority->server_file);
}
