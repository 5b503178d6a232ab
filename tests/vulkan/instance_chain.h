/* What the test client may put into its instance, to mute validation or to listen to it. */
#ifndef TESTS_VULKAN_INSTANCE_CHAIN_H
#define TESTS_VULKAN_INSTANCE_CHAIN_H

#include <vulkan/vulkan.h>

/* Returns a read-only pNext chain, or NULL for a NULL name. An unknown name ends the program. */
const void *instance_chain_named(const char *name);
/* Prints "messenger: ID" and "report" for each error from now on. They are never destroyed. */
void instance_listen(VkInstance instance);

#endif
