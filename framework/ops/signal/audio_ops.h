#ifndef RUNNEL_FRAMEWORK_OPS_SIGNAL_AUDIO_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SIGNAL_AUDIO_OPS_H_
#include "framework/op_def.h"

namespace runnel {

// WAV files, spectrograms and cepstra.
void DefineAudioOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SIGNAL_AUDIO_OPS_H_
