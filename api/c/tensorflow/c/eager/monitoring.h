/* Metrics that a host keeps for itself, which c_api_experimental.h includes. A metric has a cell
 * for each set of values of its labels, and the digit in its type's name is the number of those.
 * Many threads may share a metric, and a cell lives as long as its metric. */
#ifndef TENSORFLOW_C_EAGER_MONITORING_H_
#define TENSORFLOW_C_EAGER_MONITORING_H_

#include "tensorflow/c/c_api.h"

RUNNEL_BEGIN_C_API

typedef struct TFE_MonitoringCounterCell TFE_MonitoringCounterCell;
void TFE_MonitoringCounterCellIncrementBy(TFE_MonitoringCounterCell* cell, int64_t value);
int64_t TFE_MonitoringCounterCellValue(TFE_MonitoringCounterCell* cell);

typedef struct TFE_MonitoringIntGaugeCell TFE_MonitoringIntGaugeCell;
void TFE_MonitoringIntGaugeCellSet(TFE_MonitoringIntGaugeCell* cell, int64_t value);
int64_t TFE_MonitoringIntGaugeCellValue(TFE_MonitoringIntGaugeCell* cell);

typedef struct TFE_MonitoringBoolGaugeCell TFE_MonitoringBoolGaugeCell;
void TFE_MonitoringBoolGaugeCellSet(TFE_MonitoringBoolGaugeCell* cell, bool value);
bool TFE_MonitoringBoolGaugeCellValue(TFE_MonitoringBoolGaugeCell* cell);

typedef struct TFE_MonitoringStringGaugeCell TFE_MonitoringStringGaugeCell;
void TFE_MonitoringStringGaugeCellSet(TFE_MonitoringStringGaugeCell* cell, const char* value);
void TFE_MonitoringStringGaugeCellValue(TFE_MonitoringStringGaugeCell* cell, TF_Buffer* text);

typedef struct TFE_MonitoringSamplerCell TFE_MonitoringSamplerCell;
void TFE_MonitoringSamplerCellAdd(TFE_MonitoringSamplerCell* cell, double value);
/* Gives a HistogramProto. */
void TFE_MonitoringSamplerCellValue(TFE_MonitoringSamplerCell* cell, TF_Buffer* histogram);

/* A sampler's limits are `scale` times each of the first `count` powers of `growth`. */
typedef struct TFE_MonitoringBuckets TFE_MonitoringBuckets;
TFE_MonitoringBuckets* TFE_MonitoringNewExponentialBuckets(double scale, double growth, int count);
void TFE_MonitoringDeleteBuckets(TFE_MonitoringBuckets* buckets);

typedef struct TFE_MonitoringCounter0 TFE_MonitoringCounter0;
TFE_MonitoringCounter0* TFE_MonitoringNewCounter0(const char* name, TF_Status* status,
                                                  const char* description);
void TFE_MonitoringDeleteCounter0(TFE_MonitoringCounter0* metric);
TFE_MonitoringCounterCell* TFE_MonitoringGetCellCounter0(TFE_MonitoringCounter0* metric);

typedef struct TFE_MonitoringCounter1 TFE_MonitoringCounter1;
TFE_MonitoringCounter1* TFE_MonitoringNewCounter1(const char* name, TF_Status* status,
                                                  const char* description, const char* label1);
void TFE_MonitoringDeleteCounter1(TFE_MonitoringCounter1* metric);
TFE_MonitoringCounterCell* TFE_MonitoringGetCellCounter1(TFE_MonitoringCounter1* metric,
                                                         const char* label1);

typedef struct TFE_MonitoringCounter2 TFE_MonitoringCounter2;
TFE_MonitoringCounter2* TFE_MonitoringNewCounter2(const char* name, TF_Status* status,
                                                  const char* description, const char* label1,
                                                  const char* label2);
void TFE_MonitoringDeleteCounter2(TFE_MonitoringCounter2* metric);
TFE_MonitoringCounterCell* TFE_MonitoringGetCellCounter2(TFE_MonitoringCounter2* metric,
                                                         const char* label1, const char* label2);

typedef struct TFE_MonitoringIntGauge0 TFE_MonitoringIntGauge0;
TFE_MonitoringIntGauge0* TFE_MonitoringNewIntGauge0(const char* name, TF_Status* status,
                                                    const char* description);
void TFE_MonitoringDeleteIntGauge0(TFE_MonitoringIntGauge0* metric);
TFE_MonitoringIntGaugeCell* TFE_MonitoringGetCellIntGauge0(TFE_MonitoringIntGauge0* metric);

typedef struct TFE_MonitoringIntGauge1 TFE_MonitoringIntGauge1;
TFE_MonitoringIntGauge1* TFE_MonitoringNewIntGauge1(const char* name, TF_Status* status,
                                                    const char* description, const char* label1);
void TFE_MonitoringDeleteIntGauge1(TFE_MonitoringIntGauge1* metric);
TFE_MonitoringIntGaugeCell* TFE_MonitoringGetCellIntGauge1(TFE_MonitoringIntGauge1* metric,
                                                           const char* label1);

typedef struct TFE_MonitoringIntGauge2 TFE_MonitoringIntGauge2;
TFE_MonitoringIntGauge2* TFE_MonitoringNewIntGauge2(const char* name, TF_Status* status,
                                                    const char* description, const char* label1,
                                                    const char* label2);
void TFE_MonitoringDeleteIntGauge2(TFE_MonitoringIntGauge2* metric);
TFE_MonitoringIntGaugeCell* TFE_MonitoringGetCellIntGauge2(TFE_MonitoringIntGauge2* metric,
                                                           const char* label1, const char* label2);

typedef struct TFE_MonitoringBoolGauge0 TFE_MonitoringBoolGauge0;
TFE_MonitoringBoolGauge0* TFE_MonitoringNewBoolGauge0(const char* name, TF_Status* status,
                                                      const char* description);
void TFE_MonitoringDeleteBoolGauge0(TFE_MonitoringBoolGauge0* metric);
TFE_MonitoringBoolGaugeCell* TFE_MonitoringGetCellBoolGauge0(TFE_MonitoringBoolGauge0* metric);

typedef struct TFE_MonitoringBoolGauge1 TFE_MonitoringBoolGauge1;
TFE_MonitoringBoolGauge1* TFE_MonitoringNewBoolGauge1(const char* name, TF_Status* status,
                                                      const char* description, const char* label1);
void TFE_MonitoringDeleteBoolGauge1(TFE_MonitoringBoolGauge1* metric);
TFE_MonitoringBoolGaugeCell* TFE_MonitoringGetCellBoolGauge1(TFE_MonitoringBoolGauge1* metric,
                                                             const char* label1);

typedef struct TFE_MonitoringBoolGauge2 TFE_MonitoringBoolGauge2;
TFE_MonitoringBoolGauge2* TFE_MonitoringNewBoolGauge2(const char* name, TF_Status* status,
                                                      const char* description, const char* label1,
                                                      const char* label2);
void TFE_MonitoringDeleteBoolGauge2(TFE_MonitoringBoolGauge2* metric);
TFE_MonitoringBoolGaugeCell* TFE_MonitoringGetCellBoolGauge2(TFE_MonitoringBoolGauge2* metric,
                                                             const char* label1,
                                                             const char* label2);

typedef struct TFE_MonitoringStringGauge0 TFE_MonitoringStringGauge0;
TFE_MonitoringStringGauge0* TFE_MonitoringNewStringGauge0(const char* name, TF_Status* status,
                                                          const char* description);
void TFE_MonitoringDeleteStringGauge0(TFE_MonitoringStringGauge0* metric);
TFE_MonitoringStringGaugeCell* TFE_MonitoringGetCellStringGauge0(
    TFE_MonitoringStringGauge0* metric);

typedef struct TFE_MonitoringStringGauge1 TFE_MonitoringStringGauge1;
TFE_MonitoringStringGauge1* TFE_MonitoringNewStringGauge1(const char* name, TF_Status* status,
                                                          const char* description,
                                                          const char* label1);
void TFE_MonitoringDeleteStringGauge1(TFE_MonitoringStringGauge1* metric);
TFE_MonitoringStringGaugeCell* TFE_MonitoringGetCellStringGauge1(TFE_MonitoringStringGauge1* metric,
                                                                 const char* label1);

typedef struct TFE_MonitoringStringGauge2 TFE_MonitoringStringGauge2;
TFE_MonitoringStringGauge2* TFE_MonitoringNewStringGauge2(const char* name, TF_Status* status,
                                                          const char* description,
                                                          const char* label1, const char* label2);
void TFE_MonitoringDeleteStringGauge2(TFE_MonitoringStringGauge2* metric);
TFE_MonitoringStringGaugeCell* TFE_MonitoringGetCellStringGauge2(TFE_MonitoringStringGauge2* metric,
                                                                 const char* label1,
                                                                 const char* label2);

typedef struct TFE_MonitoringStringGauge3 TFE_MonitoringStringGauge3;
TFE_MonitoringStringGauge3* TFE_MonitoringNewStringGauge3(const char* name, TF_Status* status,
                                                          const char* description,
                                                          const char* label1, const char* label2,
                                                          const char* label3);
void TFE_MonitoringDeleteStringGauge3(TFE_MonitoringStringGauge3* metric);
TFE_MonitoringStringGaugeCell* TFE_MonitoringGetCellStringGauge3(TFE_MonitoringStringGauge3* metric,
                                                                 const char* label1,
                                                                 const char* label2,
                                                                 const char* label3);

typedef struct TFE_MonitoringStringGauge4 TFE_MonitoringStringGauge4;
TFE_MonitoringStringGauge4* TFE_MonitoringNewStringGauge4(const char* name, TF_Status* status,
                                                          const char* description,
                                                          const char* label1, const char* label2,
                                                          const char* label3, const char* label4);
void TFE_MonitoringDeleteStringGauge4(TFE_MonitoringStringGauge4* metric);
TFE_MonitoringStringGaugeCell* TFE_MonitoringGetCellStringGauge4(TFE_MonitoringStringGauge4* metric,
                                                                 const char* label1,
                                                                 const char* label2,
                                                                 const char* label3,
                                                                 const char* label4);

typedef struct TFE_MonitoringSampler0 TFE_MonitoringSampler0;
TFE_MonitoringSampler0* TFE_MonitoringNewSampler0(const char* name, TFE_MonitoringBuckets* buckets,
                                                  TF_Status* status, const char* description);
void TFE_MonitoringDeleteSampler0(TFE_MonitoringSampler0* metric);
TFE_MonitoringSamplerCell* TFE_MonitoringGetCellSampler0(TFE_MonitoringSampler0* metric);

typedef struct TFE_MonitoringSampler1 TFE_MonitoringSampler1;
TFE_MonitoringSampler1* TFE_MonitoringNewSampler1(const char* name, TFE_MonitoringBuckets* buckets,
                                                  TF_Status* status, const char* description,
                                                  const char* label1);
void TFE_MonitoringDeleteSampler1(TFE_MonitoringSampler1* metric);
TFE_MonitoringSamplerCell* TFE_MonitoringGetCellSampler1(TFE_MonitoringSampler1* metric,
                                                         const char* label1);

typedef struct TFE_MonitoringSampler2 TFE_MonitoringSampler2;
TFE_MonitoringSampler2* TFE_MonitoringNewSampler2(const char* name, TFE_MonitoringBuckets* buckets,
                                                  TF_Status* status, const char* description,
                                                  const char* label1, const char* label2);
void TFE_MonitoringDeleteSampler2(TFE_MonitoringSampler2* metric);
TFE_MonitoringSamplerCell* TFE_MonitoringGetCellSampler2(TFE_MonitoringSampler2* metric,
                                                         const char* label1, const char* label2);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_EAGER_MONITORING_H_ */
