#ifndef RUNNEL_TOOLS_COMMAND_COMMAND_LINE_H_
#define RUNNEL_TOOLS_COMMAND_COMMAND_LINE_H_

#ifdef __cplusplus
extern "C" {
#endif

// All of the command. In the archive it is part of the library, which then holds the engine once.
__attribute__((visibility("default"))) int runnel_command_main(int argc, char** argv);

#ifdef __cplusplus
}
#endif

#endif  // RUNNEL_TOOLS_COMMAND_COMMAND_LINE_H_
