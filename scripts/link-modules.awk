# Usage: awk -f link-modules.awk MAIN.js
#
# Prints an ES module and all that it imports as one script, to go inside a page. Each module
# becomes a function that runs once, after the modules that it imports, and returns its exports.
#
# That behaves as real modules do only if no export is reassigned and no imports form a cycle.
# So a cycle is refused, and so is every import or export but these, at the start of a line:
#
#   import { a, b } from "./relative/path.js";
#   export function a / export async function a / export const a

function refuse(place, message) {
    print place ": " message | "cat >&2"
    exit 1
}

function resolve(importer, relative,    path) {
    path = importer
    sub(/[^\/]*$/, "", path)
    sub(/^\.\//, "", relative)
    while (relative ~ /^\.\.\// && sub(/[^\/]+\/$/, "", path))
        relative = substr(relative, 4)
    return path relative
}

# Links the module that the statement names, and returns the line that replaces the statement.
function link_import(path, place, statement,    parts, source, names, count, at) {
    if (statement !~ /^import [{]( +[A-Za-z0-9_]+,?)+ [}] from "\.\.?\/[^"]+";$/)
        refuse(place, "write this import as: import { a, b } from \"./file.js\";")
    split(statement, parts, /[{}"]/)
    source = resolve(path, parts[4])
    link(source, place)
    gsub(/,/, " ", parts[2])
    count = split(parts[2], names, " ")
    for (at = 1; at <= count; at++) {
        if (names[at] == "as")
            refuse(place, "an import cannot be renamed")
        if (!((source, names[at]) in exported))
            refuse(place, source " does not export " names[at])
    }
    sub(/^import/, "const", statement)
    sub(/ from ".*/, "", statement)
    return statement " = linkedModules[\"" source "\"];\n"
}

# Records an export, and returns its name.
function link_export(path, place, line) {
    if (!sub(/^export (const|function|async function) /, "", line) ||
        !match(line, /^[A-Za-z0-9_]+/))
        refuse(place, "only a named function or const can be exported")
    exported[path, substr(line, 1, RLENGTH)] = 1
    return substr(line, 1, RLENGTH)
}

function link(path, importer,    lines, line, count, at, place, imports, exports, body) {
    if (progress[path] == "linked")
        return
    if (progress[path] == "linking")
        refuse(importer, "importing " path " makes a cycle")
    progress[path] = "linking"
    while ((getline line <path) > 0)
        lines[++count] = line
    close(path)
    if (!count)
        refuse(importer, "cannot read " path)

    for (at = 1; at <= count; at++) {
        line = lines[at]
        place = path ":" at
        if (tolower(line) ~ /<\/script|<!--/)
            refuse(place, "this text would break the page's script element")
        if (line ~ /^import /) {
            while (line !~ /;/ && at < count)
                line = line " " lines[++at]
            imports = imports link_import(path, place, line)
            continue
        }
        if (line ~ /^export /) {
            exports = exports " " link_export(path, place, line) ","
            sub(/^export /, "", line)
        }
        if (line ~ /^[ \t]*(import|export)[ {*"]|import\(|import\.meta/)
            refuse(place, "this kind of import or export cannot be linked")
        body = body line "\n"
    }
    printf "linkedModules[\"%s\"] = (function () {\n%s%s", path, imports, body
    printf "return {%s };\n})();\n", exports
    progress[path] = "linked"
}

BEGIN {
    print "\"use strict\";\n{\nconst linkedModules = {};"
    link(ARGV[1], "link-modules")
    print "}"
}
