#include "framework/log.h"
#include "runnel/c_api.h"
#include "tensorflow/c/c_api.h"

void Runnel_SetLogCallback(void (*callback)(const char* message, void* argument), void* argument) {
  if (callback == nullptr) return runnel::SetLogSink(nullptr);
  runnel::SetLogSink([=](const std::string& message) { callback(message.c_str(), argument); });
}

void TF_RegisterLogListener(void (*listener)(const char* message)) {
  runnel::AddPrintListener([=](const std::string& message) { listener(message.c_str()); });
}
