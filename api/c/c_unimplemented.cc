// What is exported only so that bindings link.

#include "api/c/c_status.h"
#include "framework/errors.h"
#include "tensorflow/c/c_api.h"
#include "tensorflow/c/c_api_experimental.h"

namespace {

constexpr char kGradients[] = "symbolic gradients; export the gradient as part of the model",
               kPartialRuns[] = "partial runs; use TF_SessionRun",
               kPlugins[] = "plug-ins, which are built against TensorFlow's own C++",
               kServers[] = "servers; it runs in the caller's process";

std::nullptr_t Refuse(TF_Status* status, const char* what) {
  runnel::Report(status, [&] { return runnel::Unimplemented("Runnel has no %s", what); });
  return nullptr;
}

}  // namespace

void TF_AddGradients(TF_Graph*, TF_Output*, int, TF_Output*, int, TF_Output*, TF_Status* status,
                     TF_Output*) {
  Refuse(status, kGradients);
}
void TF_AddGradientsWithPrefix(TF_Graph*, const char*, TF_Output*, int, TF_Output*, int, TF_Output*,
                               TF_Status* status, TF_Output*) {
  Refuse(status, kGradients);
}

void TF_SessionPRunSetup(TF_Session*, const TF_Output*, int, const TF_Output*, int,
                         const TF_Operation* const*, int, const char** handle, TF_Status* status) {
  *handle = Refuse(status, kPartialRuns);
}
void TF_SessionPRun(TF_Session*, const char*, const TF_Output*, TF_Tensor* const*, int,
                    const TF_Output*, TF_Tensor**, int, const TF_Operation* const*, int,
                    TF_Status* status) {
  Refuse(status, kPartialRuns);
}
void TF_PRunSetup(TF_DeprecatedSession*, const char**, int, const char**, int, const char**, int,
                  const char** handle, TF_Status* status) {
  *handle = Refuse(status, kPartialRuns);
}
void TF_PRun(TF_DeprecatedSession*, const char*, const char**, TF_Tensor**, int, const char**,
             TF_Tensor**, int, const char**, int, TF_Status* status) {
  Refuse(status, kPartialRuns);
}
void TF_DeletePRunHandle(const char*) {}

TF_Library* TF_LoadLibrary(const char*, TF_Status* status) { return Refuse(status, kPlugins); }
TF_Buffer TF_GetOpList(TF_Library*) { return {}; }
void TF_DeleteLibraryHandle(TF_Library*) {}
TF_Library* TF_LoadPluggableDeviceLibrary(const char*, TF_Status* status) {
  return Refuse(status, kPlugins);
}
void TF_DeletePluggableDeviceLibraryHandle(TF_Library*) {}
void TF_RegisterFilesystemPlugin(const char*, TF_Status* status) { Refuse(status, kPlugins); }

TF_Server* TF_NewServer(const void*, size_t, TF_Status* status) { return Refuse(status, kServers); }
void TF_Reset(const TF_SessionOptions*, const char**, int, TF_Status* status) {
  Refuse(status, "state that sessions share; delete the session instead");
}
void TF_ServerStart(TF_Server*, TF_Status* status) { Refuse(status, kServers); }
void TF_ServerStop(TF_Server*, TF_Status* status) { Refuse(status, kServers); }
void TF_ServerJoin(TF_Server*, TF_Status* status) { Refuse(status, kServers); }
const char* TF_ServerTarget(TF_Server*) { return ""; }
void TF_DeleteServer(TF_Server*) {}
