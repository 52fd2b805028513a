VERS_1.0 {
  global:
    Runnel_*;
    TF_*;
    TFE_*;
    TSL_*;
  local:
    *;
};
