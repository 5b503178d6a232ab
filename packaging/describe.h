// Each prints one file that is installed with the tool, made from its commands and options.
#pragma once

void describe_for_man(void);
void describe_for_bash(void);
void describe_for_zsh(void);
