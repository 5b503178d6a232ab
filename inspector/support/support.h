// The standard headers and this folder's helpers, which nearly every file of the tool needs.
#pragma once

#include "base/file.h"
#include "base/size.h"
#include "inspector/support/clock.h"
#include "inspector/support/exit_status.h"
#include "inspector/support/files.h"
#include "inspector/support/json.h"
#include "inspector/support/memory.h"
#include "inspector/support/named_texts.h"
#include "inspector/support/names.h"
#include "inspector/support/near_names.h"
#include "inspector/support/paths.h"
#include "inspector/support/secrets.h"
#include "inspector/support/shell.h"
#include "inspector/support/string_map.h"
#include "inspector/support/terminal.h"
#include "inspector/support/text.h"
#include "inspector/support/words.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
