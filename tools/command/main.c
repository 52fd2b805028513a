#include "tools/command/command_line.h"

int main(int argc, char** argv) { return runnel_command_main(argc, argv); }
