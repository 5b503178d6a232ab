// The plugin's own library, with a function that the host has too and one that the hook has too.
#include <unistd.h>

int whose_function(void);

int whose_function(void)
{
    return 'd';
}

int usleep(useconds_t useconds)
{
    (void)useconds;
    return 'd';
}
