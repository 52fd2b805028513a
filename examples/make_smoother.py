"""Exports examples/smoother, a SavedModel with a variable, a loop and a TensorList. Needs TensorFlow."""

from pathlib import Path

import tensorflow as tf


class Smoother(tf.Module):
    """The exponential moving average of a series of any length."""

    def __init__(self) -> None:
        super().__init__()
        self.weight = tf.Variable(0.5)

    @tf.function(input_signature=[tf.TensorSpec([None], tf.float32)])
    def __call__(self, series: tf.Tensor) -> dict[str, tf.Tensor]:
        averages = tf.TensorArray(tf.float32, size=tf.size(series), element_shape=[])
        average = 0.0
        for i in tf.range(tf.size(series)):
            average += self.weight * (series[i] - average)
            averages = averages.write(i, average)
        return {"averages": averages.stack()}


if __name__ == "__main__":
    folder = Path(__file__).parent / "smoother"
    tf.saved_model.save(Smoother(), str(folder))
    (folder / "fingerprint.pb").unlink()
