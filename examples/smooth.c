/* Runs the example model from C, into the program's own array.
 *
 *   cc smooth.c $(pkg-config --cflags --libs tensorflow) */
#include <stdio.h>

#include "runnel/c_api.h"

int main(int argc, char** argv) {
  float series[] = {8, 0, 4}, averages[3];
  const int64_t length = 3;
  TF_Status* status = TF_NewStatus();
  TF_Tensor* input = TF_NewTensor(TF_FLOAT, &length, 1, series, sizeof series, NULL, NULL);
  TF_Tensor* output = TF_NewTensor(TF_FLOAT, &length, 1, averages, sizeof averages, NULL, NULL);

  RunnelModel* model =
      Runnel_LoadModel(argc > 1 ? argv[1] : "examples/smoother", NULL, 0, NULL, status);
  const RunnelSignature* signature = model ? Runnel_FindSignature(model, NULL, status) : NULL;
  if (signature) Runnel_RunInto(model, signature, &input, &output, NULL, status);

  const int failed = TF_GetCode(status) != TF_OK;
  if (failed) {
    fprintf(stderr, "%s\n", TF_Message(status));
  } else {
    printf("%g\n%g\n%g\n", averages[0], averages[1], averages[2]);
  }
  Runnel_DeleteModel(model);
  TF_DeleteTensor(output);
  TF_DeleteTensor(input);
  TF_DeleteStatus(status);
  return failed;
}
