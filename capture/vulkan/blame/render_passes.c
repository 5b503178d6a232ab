#include "capture/vulkan/blame/render_passes.h"

// Older headers lack VK_EXT_multisampled_render_to_single_sampled.
#define TYPE_SAMPLES_IN_ONE ((VkStructureType)1000376002)

static bool is_used(const VkAttachmentReference2 *reference)
{
    return reference && reference->attachment != VK_ATTACHMENT_UNUSED;
}

VkImageAspectFlags render_pass_aspects(const struct render_pass *pass, uint32_t index)
{
    if (!pass || index >= pass->info.subpassCount)
        return 0;
    const VkSubpassDescription2 *subpass = &pass->info.pSubpasses[index];
    return (subpass->colorAttachmentCount ? VK_IMAGE_ASPECT_COLOR_BIT : 0) |
           (is_used(subpass->pDepthStencilAttachment) ? VK_IMAGE_ASPECT_DEPTH_BIT : 0);
}

const VkSubpassDescriptionDepthStencilResolve *
render_pass_depth_resolve(const VkSubpassDescription2 *subpass)
{
    const VkSubpassDescriptionDepthStencilResolve *resolve =
        FIND_IN_CHAIN(subpass, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    return resolve && is_used(resolve->pDepthStencilResolveAttachment) &&
                   is_used(subpass->pDepthStencilAttachment)
               ? resolve
               : NULL;
}

const char *render_pass_chain_obstacle(const void *chain)
{
    if (layer_find_in_chain(chain, TYPE_SAMPLES_IN_ONE))
        return "its render pass keeps samples that its images do not";
    if (layer_find_in_chain(chain,
                            VK_STRUCTURE_TYPE_RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT))
        return "its render pass has a fragment density map";
    return NULL;
}

static const VkAttachmentReference2 *find_use(const VkAttachmentReference2 *uses, uint32_t count,
                                              uint32_t attachment)
{
    for (uint32_t i = 0; uses && i < count; i++)
        if (uses[i].attachment == attachment)
            return &uses[i];
    return NULL;
}

static const VkAttachmentReference2 *find_drawing(const VkSubpassDescription2 *subpass,
                                                  uint32_t attachment)
{
    const VkAttachmentReference2 *use =
        find_use(subpass->pColorAttachments, subpass->colorAttachmentCount, attachment);
    return use ? use : find_use(subpass->pDepthStencilAttachment, 1, attachment);
}

// An attachment that has layouts of its own for the stencil may not name the depth in them.
static VkImageLayout for_stencil_alone(VkImageLayout layout)
{
    switch (layout) {
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL:
        return VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL;
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL:
        return VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL;
    default:
        return layout;
    }
}

void render_pass_first_layouts(const struct render_pass *pass, uint32_t attachment,
                               VkImageLayout layouts[2])
{
    const VkAttachmentReference2 *use = NULL;
    for (uint32_t i = 0; !use && i < pass->info.subpassCount; i++) {
        const VkSubpassDescription2 *subpass = &pass->info.pSubpasses[i];
        const VkSubpassDescriptionDepthStencilResolve *depth = render_pass_depth_resolve(subpass);
        const VkAttachmentReference2 *uses[] = {
            find_drawing(subpass, attachment),
            find_use(subpass->pInputAttachments, subpass->inputAttachmentCount, attachment),
            find_use(subpass->pResolveAttachments, subpass->colorAttachmentCount, attachment),
            find_use(depth ? depth->pDepthStencilResolveAttachment : NULL, 1, attachment)};
        for (size_t k = 0; !use && k < sizeof uses / sizeof(void *); k++)
            use = uses[k];
    }
    if (!use)
        return;
    const VkAttachmentReferenceStencilLayout *stencil =
        FIND_IN_CHAIN(use, ATTACHMENT_REFERENCE_STENCIL_LAYOUT);
    layouts[0] = use->layout;
    layouts[1] = stencil ? stencil->stencilLayout : use->layout;
    if (FIND_IN_CHAIN(&pass->info.pAttachments[attachment], ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT))
        layouts[1] = for_stencil_alone(layouts[1]);
}

static bool is_drawn_to(const VkRenderPassCreateInfo2 *info, uint32_t first_subpass,
                        uint32_t attachment)
{
    for (uint32_t i = first_subpass; i < info->subpassCount; i++)
        if (find_drawing(&info->pSubpasses[i], attachment))
            return true;
    return false;
}

// Every piece of a split pass goes through all its subpasses, and so repeats their resolves.
static bool resolve_can_repeat(const VkRenderPassCreateInfo2 *info, uint32_t subpass,
                               const VkAttachmentReference2 *from, const VkAttachmentReference2 *to)
{
    return !is_used(from) || !is_used(to) ||
           (!is_drawn_to(info, 0, to->attachment) &&
            !is_drawn_to(info, subpass + 1, from->attachment));
}

static const char *why_whole(const VkRenderPassCreateInfo2 *info)
{
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        if (info->pAttachments[i].flags & VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT)
            return "the attachments of its render pass may share memory";
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        const VkSubpassDescription2 *subpass = &info->pSubpasses[i];
        const VkSubpassDescriptionDepthStencilResolve *depth = render_pass_depth_resolve(subpass);
        bool repeats = !depth || resolve_can_repeat(info, i, subpass->pDepthStencilAttachment,
                                                    depth->pDepthStencilResolveAttachment);
        for (uint32_t k = 0; subpass->pResolveAttachments && k < subpass->colorAttachmentCount; k++)
            repeats &= resolve_can_repeat(info, i, &subpass->pColorAttachments[k],
                                          &subpass->pResolveAttachments[k]);
        if (!repeats)
            return "its render pass draws to an attachment that another subpass resolves";
        if (render_pass_chain_obstacle(subpass->pNext))
            return render_pass_chain_obstacle(subpass->pNext);
    }
    return render_pass_chain_obstacle(info->pNext);
}

static const VkAttachmentReference2 *
convert_references(struct arena *arena, const VkAttachmentReference *given, uint32_t count)
{
    VkAttachmentReference2 *converted =
        given ? arena_allocate(arena, count * sizeof *converted) : NULL;
    for (uint32_t i = 0; converted && i < count; i++)
        converted[i] =
            (VkAttachmentReference2){.attachment = given[i].attachment, .layout = given[i].layout};
    return converted;
}

static VkRenderPassCreateInfo2 convert(struct arena *arena, const VkRenderPassCreateInfo *given)
{
    const VkRenderPassMultiviewCreateInfo *views =
        FIND_IN_CHAIN(given, RENDER_PASS_MULTIVIEW_CREATE_INFO);
    VkAttachmentDescription2 *attachments =
        arena_allocate(arena, given->attachmentCount * sizeof *attachments);
    VkSubpassDescription2 *subpasses =
        arena_allocate(arena, given->subpassCount * sizeof *subpasses);
    for (uint32_t i = 0; i < given->attachmentCount; i++) {
        const VkAttachmentDescription *from = &given->pAttachments[i];
        attachments[i] = (VkAttachmentDescription2){.flags = from->flags,
                                                    .format = from->format,
                                                    .loadOp = from->loadOp,
                                                    .storeOp = from->storeOp,
                                                    .stencilStoreOp = from->stencilStoreOp,
                                                    .stencilLoadOp = from->stencilLoadOp,
                                                    .initialLayout = from->initialLayout,
                                                    .finalLayout = from->finalLayout};
    }
    for (uint32_t i = 0; i < given->subpassCount; i++) {
        const VkSubpassDescription *from = &given->pSubpasses[i];
        uint32_t count = from->colorAttachmentCount;
        subpasses[i] = (VkSubpassDescription2){
            .viewMask = views && i < views->subpassCount ? views->pViewMasks[i] : 0,
            .inputAttachmentCount = from->inputAttachmentCount,
            .pInputAttachments =
                convert_references(arena, from->pInputAttachments, from->inputAttachmentCount),
            .colorAttachmentCount = count,
            .pColorAttachments = convert_references(arena, from->pColorAttachments, count),
            .pResolveAttachments = convert_references(arena, from->pResolveAttachments, count),
            .pDepthStencilAttachment = convert_references(arena, from->pDepthStencilAttachment, 1)};
    }
    return (VkRenderPassCreateInfo2){.pNext = given->pNext,
                                     .attachmentCount = given->attachmentCount,
                                     .pAttachments = attachments,
                                     .subpassCount = given->subpassCount,
                                     .pSubpasses = subpasses};
}

static void check_splitting(struct render_pass *pass)
{
    pass->why_whole = pass->object.arena.lacks_something
                          ? "its render pass uses an extension that blame does not know"
                          : why_whole(&pass->info);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pass(VkDevice handle,
                                                  const VkRenderPassCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkRenderPass *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result = BELOW(device, CreateRenderPass)(handle, info, allocator, created);
    if (result == VK_SUCCESS) {
        struct render_pass *pass =
            object_add(device, OBJECT_RENDER_PASS, (uint64_t)*created, sizeof *pass);
        VkRenderPassCreateInfo *copy = arena_copy(&pass->object.arena, info, sizeof *info);
        own_VkRenderPassCreateInfo(&pass->object.arena, copy);
        pass->first_form = copy;
        pass->info = convert(&pass->object.arena, copy);
        check_splitting(pass);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pass_2(VkDevice handle,
                                                    const VkRenderPassCreateInfo2 *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkRenderPass *created)
{
    struct blame_device *device = blame_device_of(handle);
    VkResult result = BELOW(device, CreateRenderPass2)(handle, info, allocator, created);
    if (result == VK_SUCCESS) {
        struct render_pass *pass =
            object_add(device, OBJECT_RENDER_PASS, (uint64_t)*created, sizeof *pass);
        pass->info = *info;
        own_VkRenderPassCreateInfo2(&pass->object.arena, &pass->info);
        check_splitting(pass);
    }
    return result;
}

VkAttachmentStoreOp render_pass_store(VkAttachmentStoreOp given, VkImageLayout layout)
{
    bool is_only_read = layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
                        layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL ||
                        layout == VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL ||
                        layout == VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
    return given == VK_ATTACHMENT_STORE_OP_NONE && is_only_read ? given
                                                                : VK_ATTACHMENT_STORE_OP_STORE;
}

// The layout of a depth attachment if all subpasses agree on it, and otherwise UNDEFINED.
static VkImageLayout only_layout(const VkRenderPassCreateInfo2 *info, uint32_t attachment)
{
    VkImageLayout found = VK_IMAGE_LAYOUT_UNDEFINED;
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        const VkAttachmentReference2 *use = info->pSubpasses[i].pDepthStencilAttachment;
        if (!use || use->attachment != attachment)
            continue;
        if (found && found != use->layout)
            return VK_IMAGE_LAYOUT_UNDEFINED;
        found = use->layout;
    }
    return found;
}

static bool is_substituted(struct pass_variation variation, uint32_t attachment)
{
    return attachment < 64 && variation.substituted >> attachment & 1;
}

// What a piece does at its beginning and its end with one attachment.
static VkAttachmentDescription2 vary_attachment(const struct render_pass *pass, uint32_t index,
                                                struct pass_variation variation)
{
    VkAttachmentDescription2 varied = pass->info.pAttachments[index];
    bool is_private = is_substituted(variation, index);
    VkImageLayout layout = is_private ? VK_IMAGE_LAYOUT_GENERAL : only_layout(&pass->info, index);
    varied.storeOp = render_pass_store(varied.storeOp, layout);
    varied.stencilStoreOp = render_pass_store(varied.stencilStoreOp, layout);
    if (variation.is_first)
        return varied;
    VkImageLayout first[2] = {varied.finalLayout};
    render_pass_first_layouts(pass, index, first);
    varied.loadOp = varied.stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
    varied.initialLayout = is_private ? layout : first[0];
    varied.finalLayout = is_private ? layout : varied.finalLayout;
    return varied;
}

// The two forms of the create info have members of the same names. `copy` owns all it points to.
#define VARY(pass, copy, variation, Attachment, Subpass, Reference)                     \
    typedef Attachment attachment_type;                                                 \
    typedef Subpass subpass_type;                                                       \
    typedef Reference reference_type;                                                   \
    for (uint32_t i = 0; i < (copy).attachmentCount; i++) {                             \
        attachment_type *attachment = (attachment_type *)&(copy).pAttachments[i];       \
        VkAttachmentDescription2 varied = vary_attachment(pass, i, variation);          \
        attachment->loadOp = varied.loadOp;                                             \
        attachment->storeOp = varied.storeOp;                                           \
        attachment->stencilLoadOp = varied.stencilLoadOp;                               \
        attachment->stencilStoreOp = varied.stencilStoreOp;                             \
        attachment->initialLayout = varied.initialLayout;                               \
        attachment->finalLayout = varied.finalLayout;                                   \
    }                                                                                   \
    for (uint32_t i = 0; i < (copy).subpassCount; i++) {                                \
        subpass_type *subpass = (subpass_type *)&(copy).pSubpasses[i];                  \
        if (!(variation).resolves && (copy).subpassCount == 1)                          \
            subpass->pResolveAttachments = NULL;                                        \
        VARY_USES(variation, subpass->pInputAttachments, subpass->inputAttachmentCount) \
        VARY_USES(variation, subpass->pColorAttachments, subpass->colorAttachmentCount) \
        VARY_USES(variation, subpass->pDepthStencilAttachment, 1)                       \
    }
#define VARY_USES(variation, uses, count)                    \
    for (uint32_t k = 0; (uses) && k < (count); k++)         \
        if (is_substituted(variation, (uses)[k].attachment)) \
            ((reference_type *)(uses))[k].layout = VK_IMAGE_LAYOUT_GENERAL;

static void vary_stencil_layouts(const struct render_pass *pass,
                                 const VkRenderPassCreateInfo2 *copy)
{
    for (uint32_t i = 0; i < copy->attachmentCount; i++) {
        VkAttachmentDescriptionStencilLayout *layouts =
            (void *)FIND_IN_CHAIN(&copy->pAttachments[i], ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
        if (!layouts)
            continue;
        VkImageLayout first[2] = {0, layouts->stencilFinalLayout};
        render_pass_first_layouts(pass, i, first);
        layouts->stencilInitialLayout = first[1];
    }
}

VkRenderPass render_pass_vary(const struct blame_device *device, const struct render_pass *pass,
                              struct pass_variation variation)
{
    struct arena arena = {0};
    VkRenderPass made;
    if (pass->first_form) {
        VkRenderPassCreateInfo info = *pass->first_form;
        own_VkRenderPassCreateInfo(&arena, &info);
        VARY(pass, info, variation, VkAttachmentDescription, VkSubpassDescription,
             VkAttachmentReference)
        blame_require(BELOW(device, CreateRenderPass)(device->handle, &info, NULL, &made));
    } else {
        VkRenderPassCreateInfo2 info = pass->info;
        own_VkRenderPassCreateInfo2(&arena, &info);
        VARY(pass, info, variation, VkAttachmentDescription2, VkSubpassDescription2,
             VkAttachmentReference2)
        if (!variation.is_first)
            vary_stencil_layouts(pass, &info);
        blame_require(BELOW(device, CreateRenderPass2)(device->handle, &info, NULL, &made));
    }
    arena_release(&arena);
    return made;
}

DESTROY_HOOK(destroy_pass, DestroyRenderPass, VkRenderPass, RENDER_PASS)

const struct stage_hook stage_render_pass_hooks[] = {STAGE_HOOK(CreateRenderPass, create_pass),
                                                     STAGE_HOOK(CreateRenderPass2, create_pass_2),
                                                     STAGE_HOOK(DestroyRenderPass, destroy_pass),
                                                     {0}};
