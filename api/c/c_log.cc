#include "framework/log.h"
#include "runnel/c_api.h"

void Runnel_SetLogCallback(void (*callback)(const char* message, void* argument), void* argument) {
  if (callback == nullptr) return runnel::SetLogSink(nullptr);
  runnel::SetLogSink([=](const std::string& message) { callback(message.c_str(), argument); });
}
