// Each prints one file that is installed with the tool, made from its commands and options.
#pragma once

void describe_for_man(void);
void describe_for_bash(void);
void describe_for_zsh(void);
// The two tables of docs/formats.md, from the table of file types.
void describe_formats(void);
