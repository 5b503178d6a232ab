#include "capture/vulkan/chain.h"

#include "capture/vulkan/layer.h"

#include <sys/uio.h>
#include <unistd.h>

/* Fails on read-only memory, where an assignment would crash the program. */
static bool try_to_store(const void **place, const void *value)
{
    return process_vm_writev(getpid(), &(struct iovec){(void *)&value, sizeof value}, 1,
                             &(struct iovec){(void *)place, sizeof value}, 1, 0) == sizeof value;
}

/* The structures before it may be newer than we are, so they cannot be copied. */
struct chain_cut chain_cut(const void **head, int type)
{
    const VkBaseInStructure *link = layer_find_in_chain(*head, (VkStructureType)type);
    const void **place = head;
    while (link && *place != link)
        place = (const void **)&((VkBaseOutStructure *)*place)->pNext;
    if (link && place == head)
        *head = link->pNext;
    else if (link && try_to_store(place, link->pNext))
        return (struct chain_cut){place, link};
    return (struct chain_cut){0};
}

void chain_mend(struct chain_cut cut)
{
    if (cut.place)
        *cut.place = cut.removed;
}
