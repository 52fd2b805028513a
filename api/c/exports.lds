VERS_1.0 {
  global:
    TF_*;
  local:
    *;
};
