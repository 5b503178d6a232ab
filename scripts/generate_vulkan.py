"""Writes what `blame` needs to keep Vulkan's commands and to give them again, from the registry.

Usage: generate_vulkan.py declarations|calls|names VK.XML VULKAN_CORE.H >OUTPUT

Only what the header declares is used, which leaves out platforms and provisional extensions. This
must work with every vk.xml since version 1.3.204.
"""
import re
import sys
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# These are copied besides the arguments of commands.
KEPT_STRUCTURES = ["VkGraphicsPipelineCreateInfo", "VkPipelineShaderStageCreateInfo",
                   "VkRenderPassCreateInfo", "VkRenderPassCreateInfo2", "VkFramebufferCreateInfo",
                   "VkImageViewCreateInfo"]
NAMED_ENUMS = ["VkBlendFactor", "VkBlendOp", "VkCompareOp", "VkFilter", "VkFormat", "VkFrontFace",
               "VkIndexType", "VkPolygonMode", "VkPrimitiveTopology", "VkSamplerAddressMode",
               "VkSamplerMipmapMode", "VkStencilOp"]
# A program may leave garbage in these pointers unless the condition holds.
CONDITIONS = {"VkWriteDescriptorSet.pImageInfo": "descriptor_is_image(it->descriptorType)",
              "VkWriteDescriptorSet.pBufferInfo": "descriptor_is_buffer(it->descriptorType)",
              "VkWriteDescriptorSet.pTexelBufferView": "descriptor_is_texels(it->descriptorType)"}
# The first pattern that matches a command gives its role, as capture/vulkan/blame/script.h has it.
ROLES = [("DRAW", r"Draw"), ("DISPATCH", r"Dispatch"),
         ("OTHER", r"Set(Event|Checkpoint|Performance|DeviceMask)"), ("STATE", r"Bind|Set|Push"),
         ("USES_STATE", r"TraceRays|BeginTransformFeedback|\w+GeneratedCommands"), ("OTHER", "")]
NUMBERS = ("uint32_t", "int32_t", "VkDeviceSize")


class Field(NamedTuple):
    """A member of a structure, or a parameter of a command."""
    name: str
    type: str
    declaration: str
    length: str
    stride: str

    @property
    def is_pointer(self) -> bool:
        return "*" in self.declaration

    @property
    def is_array(self) -> bool:
        return "[" in self.declaration


class Command(NamedTuple):
    names: list[str]  # without "vk"; aliases follow the first
    result: str
    fields: list[Field]


def for_vulkan(element: Element) -> bool:
    return "vulkan" in element.get("api", "vulkan").split(",")


def read_fields(owner: Element, tag: str) -> list[Field]:
    fields = []
    for each in filter(for_vulkan, owner.findall(tag)):
        parts = [each.text or ""]
        for child in each:
            parts += [child.text or "" if child.tag != "comment" else "", child.tail or ""]
        length = each.get("altlen", each.get("len", ""))
        fields.append(Field(each.findtext("name", ""), each.findtext("type", ""),
                            " ".join("".join(parts).split()), length, each.get("stride", "")))
    return fields


class Registry:
    def __init__(self, root: Element, header: str):
        self.root = root
        self.declared = set(re.findall(r"\w+", header))
        types = [each for each in root.findall("types/type") if for_vulkan(each)]
        self.handles = {each.findtext("name") or each.get("name") for each in types
                        if each.get("category") == "handle"}
        structures = {each.attrib["name"]: each for each in types
                      if each.get("category") == "struct" and each.get("name") in self.declared}
        self.aliases = {name: each.attrib["alias"] for name, each in structures.items()
                        if "alias" in each.attrib}
        self.structures = {name: each for name, each in structures.items()
                           if name not in self.aliases}
        self.commands = self.read_commands()

    def read_commands(self) -> list[Command]:
        """Returns the commands of devices, queues and command buffers."""
        elements = [each for each in self.root.findall("commands/command") if for_vulkan(each)]
        commands = {}
        for each in elements:
            name, fields = each.findtext("proto/name", ""), read_fields(each, "param")
            if name in self.declared and fields[0].type in ("VkDevice", "VkQueue",
                                                            "VkCommandBuffer"):
                commands[name] = Command([name[2:]], each.findtext("proto/type", ""), fields)
        for each in elements:
            if each.get("alias") in commands and each.get("name") in self.declared:
                commands[each.attrib["alias"]].names.append(each.attrib["name"][2:])
        return list(commands.values())

    def recorded(self) -> list[Command]:
        return [command for command in self.commands if command.names[0].startswith("Cmd")]

    def structure(self, name: str) -> str:
        """Returns a structure's own name, or "" if the name is not a structure's."""
        name = self.aliases.get(name, name)
        return name if name in self.structures else ""

    def members(self, name: str) -> list[Field]:
        return read_fields(self.structures[name], "member")

    def type_constant(self, name: str) -> str:
        member = self.structures[name].find("member[@values]")
        return member.attrib["values"] if member is not None else ""

    def has_pointers(self, name: str) -> bool:
        return bool(self.structure(name)) and any(
            member.is_pointer or self.has_pointers(member.type)
            for member in self.members(self.structure(name)))

    def reachable(self, roots: list[str]) -> list[str]:
        """Returns the structures with pointers that these lead to, pNext chains included."""
        found: list[str] = []
        while roots:
            name = self.structure(roots.pop())
            if name not in found and self.has_pointers(name):
                found.append(name)
                roots += [member.type for member in self.members(name)]
                roots += [other for other, element in self.structures.items()
                          if name in map(self.structure,
                                         element.get("structextends", "").split(","))]
        return sorted(found)


def copy_field(registry: Registry, owner: str, field: Field, names: set[str]) -> list[str]:
    """Returns statements that give one member of `it` its own copy of what it points to."""
    place, inner = f"it->{field.name}", registry.structure(field.type)
    if field.name == "pNext":
        return [f"{place} = own_chain(arena, {place});"]
    if not field.is_pointer:
        return [f"own_{inner}(arena, &{place});"] if registry.has_pointers(inner) else []
    if field.name == "pCheckpointMarker":  # Vulkan never looks at what it points to
        return []
    if field.length == "null-terminated":
        return [f"{place} = arena_copy_text(arena, {place});"]
    if (field.declaration.count("*") > 1 or (field.type == "void" and not field.length)
            or field.type.startswith("Std")):
        return [f"arena->lacks_something |= {place} != NULL;"]
    count = re.sub(r"(?<![>\w])\w+", lambda word: f"it->{word[0]}" if word[0] in names else word[0],
                   field.length or "1")
    size = "1" if field.type == "void" else f"sizeof({field.type})"
    stride = f"it->{field.stride}" if field.stride else size
    source = place
    if condition := CONDITIONS.get(f"{owner}.{field.name}"):
        source = f"{condition} ? {place} : NULL"
    code = [f"{place} = arena_copy_array(arena, {source}, {count}, {size}, {stride});"]
    if registry.has_pointers(inner):
        code += [f"for (size_t i = 0; {place} && i < (size_t)({count}); i++)",
                 f"    own_{inner}(arena, ({inner} *){place} + i);"]
    return code


def function(signature: str, body: list[str]) -> list[str]:
    return [signature, "{", *(f"    {line}" for line in body), "}"]


def copy_function(registry: Registry, signature: str, owner: str, fields: list[Field]) -> list[str]:
    names = {field.name for field in fields}
    body = [line for field in fields for line in copy_field(registry, owner, field, names)]
    return function(signature, ["(void)arena;", f"{owner} *it = value;", "(void)it;", *body])


def role_of(command: Command) -> str:
    return next(role for role, pattern in ROLES if re.match(pattern, command.names[0][3:]))


def key_function(registry: Registry, command: Command) -> list[str]:
    """A later command of state undoes an earlier one if all its whole numbers are the same: among
    them are those that say which part of the state is set. A structure may say that too."""
    name, fields = command.names[0], command.fields[1:]
    hidden = any(field.is_pointer and registry.has_pointers(field.type) for field in fields)
    if role_of(command) != "STATE" or name == "CmdBindShadersEXT" or (
            hidden and name != "CmdSetVertexInputEXT"):
        return []
    numbers = [field.name for field in fields if not field.is_pointer and not field.is_array
               and field.type not in ("float", "VkDeviceSize", *registry.handles)]
    return function(f"static uint64_t key_{name}(const void *value)", [
        f"const {name}_arguments *it = value;", "(void)it;", "uint64_t key = 1;",
        *(f"key = blame_hash(key, &it->{each}, sizeof it->{each});" for each in numbers),
        "return key;"])


def command_functions(registry: Registry, command: Command) -> list[str]:
    name, fields = command.names[0], command.fields[1:]
    below = f"BELOW(device, {name})"
    code = copy_function(registry, f"static void own_{name}(struct arena *arena, void *value)",
                         f"{name}_arguments", fields)
    code += function(
        f"static VKAPI_ATTR {command.result} VKAPI_CALL record_{name}("
        f"{', '.join(field.declaration for field in command.fields)})",
        [f"{name}_arguments given = {{0}};",
         *(f"memcpy(given.{field.name}, {field.name}, sizeof given.{field.name});"
           if field.is_array else f"given.{field.name} = {field.name};" for field in fields),
         "struct blame_device *device = blame_device_of(commandBuffer);",
         f"script_add(device, commandBuffer, VULKAN_{name}, &given);",
         f"{'' if command.result == 'void' else 'return '}{below}("
         f"{', '.join(field.name for field in command.fields)});"])
    code += function(
        f"static void replay_{name}(const struct blame_device *device, VkCommandBuffer commands, "
        "const void *value)",
        [f"const {name}_arguments *it = value;", "(void)it;",
         f"{below}({', '.join(['commands', *(f'it->{field.name}' for field in fields)])});"])
    if role_of(command) in ("DRAW", "DISPATCH"):
        code += function(
            f"static void put_{name}(struct blame_text *text, const void *value)",
            [f"const {name}_arguments *it = value;", "(void)it;", "(void)text;",
             *(f'blame_put_number(text, "{field.name}", (double)it->{field.name});'
               for field in fields if field.type in NUMBERS and not field.is_pointer)])
    return code + key_function(registry, command)


def generate_declarations(registry: Registry) -> list[str]:
    code = ["enum vulkan_call {"]
    code += [f"    VULKAN_{command.names[0]}," for command in registry.commands]
    code += ["    VULKAN_CALL_COUNT,"]
    code += [f"    VULKAN_{alias} = VULKAN_{command.names[0]},"
             for command in registry.commands for alias in command.names[1:]]
    code += ["};"]
    for command in registry.recorded():
        members = [field.declaration.removeprefix("const ") if field.is_array
                   else field.declaration for field in command.fields[1:]]
        code += ["typedef struct {", *(f"    {member};" for member in members or ["char none"]),
                 f"}} {', '.join(f'{name}_arguments' for name in command.names)};"]
    code += [f"void own_{name}(struct arena *arena, void *value);" for name in KEPT_STRUCTURES]
    return code + [f"const char *name_of_{name}({name} value);" for name in NAMED_ENUMS]


def generate_calls(registry: Registry) -> list[str]:
    structures = registry.reachable(KEPT_STRUCTURES + [
        field.type for command in registry.recorded() for field in command.fields])
    signatures = {name: f"{'' if name in KEPT_STRUCTURES else 'static '}void own_{name}("
                  "struct arena *arena, void *value)" for name in structures}
    code = [f"{signature};" for signature in signatures.values()]
    cases = [f"case {registry.type_constant(name)}:\n"
             f"        own_{name}(arena, copy = arena_copy(arena, link, sizeof({name})));\n"
             "        return copy;" for name in structures if registry.type_constant(name)]
    code += function("static void *own_chain(struct arena *arena, const void *chain)", [
        "const VkBaseInStructure *link = chain;", "void *copy;", "if (!link)", "    return NULL;",
        "switch (link->sType) {", *cases, "default:", "    arena->lacks_something = true;",
        "    return own_chain(arena, link->pNext);", "}"])
    for name, signature in signatures.items():
        code += copy_function(registry, signature, name, registry.members(name))
    rows = []
    for command in registry.recorded():
        name, role = command.names[0], role_of(command)
        code += command_functions(registry, command)
        rows += [f'    [VULKAN_{name}] = {{"vk{name}", ROLE_{role}, sizeof({name}_arguments), '
                 f"(PFN_vkVoidFunction)record_{name}, own_{name}, replay_{name}, "
                 f"{f'put_{name}' if role in ('DRAW', 'DISPATCH') else 'NULL'}, "
                 f"{f'key_{name}' if key_function(registry, command) else 'NULL'}}},"]
    code += ["const struct command_kind command_kinds[VULKAN_CALL_COUNT] = {", *rows, "};"]
    code += ["const struct call_name call_names[] = {"]
    code += [f'    {{"vk{name}", VULKAN_{name}}},'
             for command in registry.commands for name in command.names]
    return code + ["    {0},", "};"]


def generate_names(registry: Registry) -> list[str]:
    code = []
    for name in NAMED_ENUMS:
        prefix = re.sub(r"(?<=.)(?=[A-Z])", "_", name).upper() + "_"
        elements = [*registry.root.findall(f"enums[@name='{name}']/enum"),
                    *registry.root.findall(f".//enum[@extends='{name}']")]
        constants = {each.attrib["name"] for each in elements if "alias" not in each.attrib}
        code += function(f"const char *name_of_{name}({name} value)", [
            "switch (value) {",
            *(f'case {constant}: return "{constant.removeprefix(prefix)}";'
              for constant in sorted(constants & registry.declared)),
            'default: return "unknown";', "}"])
    return code


def main(arguments: list[str]) -> None:
    generators = {"declarations": generate_declarations, "calls": generate_calls,
                  "names": generate_names}
    if len(arguments) != 3 or arguments[0] not in generators:
        sys.exit(__doc__)
    table, registry_path, header_path = arguments
    registry = Registry(ElementTree.parse(registry_path).getroot(),
                        Path(header_path).read_text(encoding="utf-8"))
    print("// Generated from vk.xml.", *generators[table](registry), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
