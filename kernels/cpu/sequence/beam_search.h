#ifndef RUNNEL_KERNELS_CPU_SEQUENCE_BEAM_SEARCH_H_
#define RUNNEL_KERNELS_CPU_SEQUENCE_BEAM_SEARCH_H_

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "kernels/cpu/sequence/ctc_frames.h"

namespace runnel {

// Finds the likeliest labellings of a sequence of frames, keeping `width` prefixes at a time.
class BeamSearch {
 public:
  struct Path {
    std::vector<int64_t> labels;
    double log_probability;
  };

  explicit BeamSearch(int64_t width);

  // Takes the log probabilities of the classes, of which the last is the blank.
  void Advance(std::span<const double> frame);

  int64_t size() const { return std::ssize(beam_); }
  // The likeliest has rank 0.
  Path PathOfRank(int64_t rank) const;

 private:
  static constexpr int64_t kNone = -1;

  // Of the alignments that give a prefix: those that end in a blank, in its label, and in either.
  struct Likelihood {
    double blank = kLogZero, label = kLogZero, total = kLogZero;
  };
  struct Prefix {
    bool is_in_beam() const { return now.total != kLogZero; }
    // The likelihood, before this frame, of the alignments that `next` would lengthen.
    double Before(int64_t next) const { return next == label ? before.blank : before.total; }

    int64_t parent = kNone, label = kNone;
    Likelihood before = {}, now = {};
  };

  void Continue(Prefix& prefix, std::span<const double> frame);
  void Lengthen(int64_t parent, int64_t label, double log_probability);
  bool Admits(double total) const;
  auto Likelier() const;

  const int64_t width_;
  std::vector<Prefix> prefixes_;
  std::map<std::pair<int64_t, int64_t>, int64_t> children_;  // By parent and label.
  // Likeliest first. While a frame is being added, a heap with the least likely on top.
  std::vector<int64_t> beam_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SEQUENCE_BEAM_SEARCH_H_
