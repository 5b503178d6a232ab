/* Hides a structure in the program's pNext chain from the layers below, for the length of a call.
 */
#ifndef CAPTURE_VULKAN_CHAIN_H
#define CAPTURE_VULKAN_CHAIN_H

struct chain_cut {
    const void **place; /* the pointer that led to it; NULL if there is nothing to put back */
    const void *removed;
};

/* `head` is in our copy of the program's info. A structure that follows one in read-only memory
 * stays in the chain. */
struct chain_cut chain_cut(const void **head, int type);
void chain_mend(struct chain_cut cut);

#endif
