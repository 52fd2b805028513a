RUNNEL_PRIVATE {
  global:
    runnel_command_main;
};
