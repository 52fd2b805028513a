// Remote servers and binary plug-ins, whose functions are exported only so that bindings link.

#include "api/c/c_status.h"
#include "framework/base/errors.h"
#include "tensorflow/c/c_api.h"
#include "tensorflow/c/c_api_experimental.h"
#include "tensorflow/c/eager/c_api_experimental.h"

namespace {

constexpr char kPlugins[] = "plug-ins, which are built against TensorFlow's own C++",
               kServers[] = "servers; it runs in the caller's process";

std::nullptr_t Refuse(TF_Status* status, const char* what) {
  runnel::Report(status, [&] { return runnel::Unimplemented("Runnel has no %s", what); });
  return nullptr;
}

}  // namespace

TF_ImportGraphDefResults* TF_GraphImportGraphDefWithResultsNoSerialization(
    TF_Graph*, const TF_Buffer*, const TF_ImportGraphDefOptions*, TF_Status* status) {
  return Refuse(status,
                "reader of TensorFlow's C++ objects; use TF_GraphImportGraphDefWithResults");
}

TF_Library* TF_LoadLibrary(const char*, TF_Status* status) { return Refuse(status, kPlugins); }
TF_Buffer TF_GetOpList(TF_Library*) { return {}; }
void TF_DeleteLibraryHandle(TF_Library*) {}
TF_Library* TF_LoadPluggableDeviceLibrary(const char*, TF_Status* status) {
  return Refuse(status, kPlugins);
}
void TF_DeletePluggableDeviceLibraryHandle(TF_Library*) {}
void TF_RegisterFilesystemPlugin(const char*, TF_Status* status) { Refuse(status, kPlugins); }

TF_Server* TF_NewServer(const void*, size_t, TF_Status* status) { return Refuse(status, kServers); }
void TF_ServerStart(TF_Server*, TF_Status* status) { Refuse(status, kServers); }
void TF_ServerStop(TF_Server*, TF_Status* status) { Refuse(status, kServers); }
void TF_ServerJoin(TF_Server*, TF_Status* status) { Refuse(status, kServers); }
const char* TF_ServerTarget(TF_Server*) { return ""; }
void TF_DeleteServer(TF_Server*) {}

void TFE_ContextSetServerDef(TFE_Context*, int, const void*, size_t, TF_Status* status) {
  Refuse(status, kServers);
}
void TFE_ContextSetServerDefWithTimeout(TFE_Context*, int, const void*, size_t, int64_t,
                                        TF_Status* status, bool) {
  Refuse(status, kServers);
}
void TFE_ContextSetServerDefWithTimeoutAndRetries(TFE_Context*, int, const void*, size_t, int64_t,
                                                  int, TF_Status* status, bool) {
  Refuse(status, kServers);
}
void TFE_ContextUpdateServerDef(TFE_Context*, int, const void*, size_t, TF_Status* status) {
  Refuse(status, kServers);
}
void TFE_ContextUpdateServerDefWithTimeout(TFE_Context*, int, const void*, size_t, int64_t,
                                           TF_Status* status) {
  Refuse(status, kServers);
}
void TFE_InitializeLocalOnlyContext(TFE_Context*, int, const void*, size_t, TF_Status* status) {
  Refuse(status, kServers);
}
bool TFE_ContextCheckAlive(TFE_Context*, const char*, TF_Status* status) {
  Refuse(status, kServers);
  return false;
}
void TFE_InsertConfigKeyValue(TFE_Context*, const char*, const char*, TF_Status* status) {
  Refuse(status, kServers);
}
void TFE_GetConfigKeyValue(TFE_Context*, const char*, int64_t, TF_Buffer*, TF_Status* status) {
  Refuse(status, kServers);
}
void TFE_DeleteConfigKeyValue(TFE_Context*, const char*, TF_Status* status) {
  Refuse(status, kServers);
}
void TFE_ReportErrorToCluster(TFE_Context*, int, const char*, TF_Status* status) {
  Refuse(status, kServers);
}
void TFE_GetTaskStates(TFE_Context*, const TF_Buffer&, void*, TF_Status* status) {
  Refuse(status, kServers);
}
void TFE_WaitAtBarrier(TFE_Context*, const char*, int64_t, TF_Status* status) {
  Refuse(status, kServers);
}
TF_Buffer* TFE_GetServerDef(const char*, TF_Status* status) { return Refuse(status, kServers); }
void TFE_EnableCollectiveOps(TFE_Context*, const void*, size_t, TF_Status* status) {
  Refuse(status, kServers);
}
void TFE_CollectiveOpsCheckPeerHealth(TFE_Context*, const char*, int64_t, TF_Status* status) {
  Refuse(status, kServers);
}
// Its status is the caller's reason, and there is never a collective op to abort.
void TFE_AbortCollectiveOps(TFE_Context*, TF_Status*) {}
