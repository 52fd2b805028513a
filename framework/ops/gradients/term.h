#ifndef RUNNEL_FRAMEWORK_OPS_GRADIENTS_TERM_H_
#define RUNNEL_FRAMEWORK_OPS_GRADIENTS_TERM_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/graph/graph_builder.h"

namespace runnel {

// A Term pairs a tensor with the builder that extends its graph, so that compositions read like
// formulas.
class Term {
 public:
  Term(GraphBuilder& builder, Edge edge) : builder_(&builder), edge_(edge) {}
  operator Edge() const { return edge_; }  // NOLINT(google-explicit-constructor)

  // Applies `op` to this term and `others`.
  Term Apply(std::string_view op, std::vector<Edge> others = {}, AttrMap attrs = {}) const;
  Term Cast(DataType dtype) const;
  Term Sum(const std::vector<int32_t>& axes) const;
  Term Conjugate() const;

  Term Reshape(const std::vector<int32_t>& shape) const;
  // Returns the size of one axis, as an int32 scalar.
  Term Dim(int32_t axis) const;
  // Cuts the term along `axis` into equal parts, or in two so that the second has `second_size`.
  std::vector<Term> Split(int32_t axis, int parts) const;
  std::pair<Term, Term> SplitOff(int32_t axis, Term second_size) const;
  // Returns a scalar of this term's dtype.
  Term Number(double number) const;

 private:
  friend Term Concat(int32_t axis, const std::vector<Term>& parts);
  GraphBuilder* builder_;
  Edge edge_;
};

Edge IntVector(GraphBuilder& builder, const std::vector<int32_t>& values);

Term Range(GraphBuilder& builder, int32_t start, Edge limit);
Term Concat(int32_t axis, const std::vector<Term>& parts);
inline Term Select(Term condition, Term if_true, Term if_false) {
  return condition.Apply("SelectV2", {if_true, if_false});
}
// Mask multiplies instead of selecting, so that a NaN or an infinity in `x` propagates.
inline Term Mask(Term x, Term keeps) { return x.Apply("Mul", {keeps.Cast(Edge(x).dtype())}); }
inline Term operator-(Term x) { return x.Apply("Neg"); }

#define RUNNEL_TERM_OPERATOR(symbol, op)                                                    \
  inline Term operator symbol(Term x, Term y) { return x.Apply(op, {y}); }                  \
  inline Term operator symbol(Term x, double y) { return operator symbol(x, x.Number(y)); } \
  inline Term operator symbol(double x, Term y) { return operator symbol(y.Number(x), y); }
RUNNEL_TERM_OPERATOR(+, "AddV2")
RUNNEL_TERM_OPERATOR(-, "Sub")
RUNNEL_TERM_OPERATOR(*, "Mul")
RUNNEL_TERM_OPERATOR(/, "RealDiv")
RUNNEL_TERM_OPERATOR(<, "Less")
RUNNEL_TERM_OPERATOR(>, "Greater")
#undef RUNNEL_TERM_OPERATOR

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GRADIENTS_TERM_H_
