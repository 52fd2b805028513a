/* Dense, row-major arrays in host memory. */
#ifndef TENSORFLOW_C_TF_TENSOR_H_
#define TENSORFLOW_C_TF_TENSOR_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tensorflow/c/c_api_macros.h"
#include "tensorflow/c/tf_datatype.h"
#include "tensorflow/c/tf_status.h"

RUNNEL_BEGIN_C_API

typedef struct TF_Tensor TF_Tensor;

/* As in TensorFlow, numbers that are not aligned to 64 bytes are copied, and `deallocator` is
 * called at once. Other `data` is borrowed, and `deallocator` is called once it is no longer
 * needed. With a null deallocator, data of any alignment is borrowed. A run never writes to its
 * inputs. Returns null if `length` is too short for the shape. */
TF_Tensor* TF_NewTensor(TF_DataType dtype, const int64_t* dims, int num_dims, void* data,
                        size_t length,
                        void (*deallocator)(void* data, size_t length, void* argument),
                        void* deallocator_argument);
/* The data is aligned to 64 bytes. Strings start empty, and are freed with the tensor. */
TF_Tensor* TF_AllocateTensor(TF_DataType dtype, const int64_t* dims, int num_dims, size_t length);
void TF_DeleteTensor(TF_Tensor* tensor);
TF_DataType TF_TensorType(const TF_Tensor* tensor);
int TF_NumDims(const TF_Tensor* tensor);
int64_t TF_Dim(const TF_Tensor* tensor, int axis);
int64_t TF_TensorElementCount(const TF_Tensor* tensor);
size_t TF_TensorByteSize(const TF_Tensor* tensor);
void* TF_TensorData(const TF_Tensor* tensor);

size_t TF_TensorDefaultAlignment(void);
bool TF_TensorIsAligned(const TF_Tensor* tensor);
/* Returns `tensor` if the library allocated its data and nothing shares that, and null otherwise.
 */
TF_Tensor* TF_TensorMaybeMove(TF_Tensor* tensor);
/* Does nothing unless the data is long enough for the new shape. */
void TF_SetShape(TF_Tensor* tensor, const int64_t* dims, int num_dims);
/* Makes `to` share the bytes of `from`, which must be as many as the new type and shape take. */
void TF_TensorBitcastFrom(const TF_Tensor* from, TF_DataType dtype, TF_Tensor* to,
                          const int64_t* dims, int num_dims, TF_Status* status);

RUNNEL_END_C_API

#endif /* TENSORFLOW_C_TF_TENSOR_H_ */
