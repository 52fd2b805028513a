#ifndef RUNNEL_FRAMEWORK_OPS_SIGNAL_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_SIGNAL_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineSignalFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// WAV files, spectrograms and cepstra.
void DefineAudioOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SIGNAL_FAMILY_H_
