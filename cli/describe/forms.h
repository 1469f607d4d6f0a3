#pragma once

// What is generated from the tables of commands and options. Each prints to standard output.
namespace waitscope::cli {

void print_manual_page();
void print_completion();
void print_commands_page();
void print_options_page();

}  // namespace waitscope::cli
