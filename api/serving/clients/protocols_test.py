"""Every route and method, through the clients that users have."""

import gzip
import json
import subprocess

import grpc
import numpy as np
import requests
import tensorflow as tf
import tritonclient.grpc
import tritonclient.http
from exported_model import exported, publish
from running_server import ServerTest, predict_request
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow_serving.apis import (
    classification_pb2,
    get_model_metadata_pb2,
    get_model_status_pb2,
    inference_pb2,
    prediction_service_pb2_grpc,
    regression_pb2,
)
from tritonclient.utils import InferenceServerException

IDS, TEXT = np.array([[0, 5], [7, 1000]]), np.array([b"\xff\x00", "é".encode()], object)


def look_up_in_tensorflow():
    signature = tf.saved_model.load(str(exported())).signatures["look_up"]
    return {key: value.numpy() for key, value in signature(ids=tf.constant(IDS), text=tf.constant(TEXT)).items()}


def example(**features):
    return {"features": {"feature": {name: {"float_list": {"value": [x]}} for name, x in features.items()}}}


class ProtocolsTest(ServerTest):
    def two_versions(self):
        publish(exported(3.0), self.base, 2)
        config = f"""model_config_list {{ config {{ name: "m" base_path: "{self.base}" model_platform: "tensorflow"
            model_version_policy {{ all {{}} }} version_labels {{ key: "stable" value: 1 }} }} }}"""
        return self.start("runnel", "serve", self.write("models.config", config))

    def test_rest(self):
        server = self.two_versions()
        ok = {"state": "AVAILABLE", "status": {"error_code": "OK", "error_message": ""}}
        status = {"model_version_status": [{"version": "2", **ok}, {"version": "1", **ok}]}
        self.assertEqual(server.get("/v1/models/m").json(), status)
        self.assertEqual(server.get("/v1/models/m/labels/stable").json(), status)
        self.assertEqual(server.get("/v1/models/m/versions/1").json()["model_version_status"], [{"version": "1", **ok}])
        examples = {"context": {"offset": 1.0}, "examples": [{"x": 2.0}, {"x": 2.0, "offset": 0.0}]}
        for path, version, y in [("", "2", 6), ("/versions/1", "1", 1), ("/labels/stable", "1", 1)]:
            self.assertEqual(server.post(path + ":predict", {"instances": [2]}).json(), {"predictions": [y + 2]})
            self.assertEqual(server.post(path + ":predict", {"inputs": [[2]]}).json(), {"outputs": [[y + 2]]})
            reply = server.post(path + ":regress", {"signature_name": "regress", **examples})
            self.assertEqual(reply.json(), {"results": [y + 1, y]})
            reply = server.post(path + ":classify", {"signature_name": "classify", **examples})
            self.assertEqual(reply.json()["results"][1], [["up", y], ["down", -y]])
            metadata = server.get(f"/v1/models/m{path}/metadata").json()
            self.assertEqual(metadata["model_spec"], {"name": "m", "signature_name": "", "version": version})
        signatures = metadata["metadata"]["signature_def"]["signature_def"]
        self.assertIn("__saved_model_init_op", signatures)
        shape = {"dim": [{"size": "-1", "name": ""}], "unknown_rank": False}
        x = {"dtype": "DT_FLOAT", "tensor_shape": shape, "name": "serving_default_x:0"}
        self.assertEqual(signatures["serving_default"]["inputs"], {"x": x})

        rows = [{"ids": [0, 5], "text": {"b64": "/wA="}}, {"ids": [7, 1000], "text": "é"}]
        got = server.post(":predict", {"signature_name": "look_up", "instances": rows}).json()["predictions"]
        np.testing.assert_array_equal(np.float32([row["values"] for row in got]), look_up_in_tensorflow()["values"])
        self.assertEqual((got[0]["twice_bytes"], got[1]["length"]), ({"b64": "/wD/AA=="}, 2))

        for reply, code, part in [
            (server.post("/versions/7:predict", {}), 404, "Servable not found for request: Specific(m, 7)"),
            (server.get("/v1/models/n"), 404, "Could not find any versions of model n"),
            (server.post(":guess", {}), 400, "Malformed request: POST /v1/models/m:guess"),
            (server.post(":predict", {"signature_name": "look_up", "inputs": {"ids": [[-1]], "text": []}}), 400, "-1"),
        ]:
            self.assertEqual(reply.status_code, code)
            self.assertIn(part, reply.json()["error"])
        metrics = server.get("/monitoring/prometheus/metrics").text
        self.assertIn(':serving:request_latency_count{model_name="m",API="regress",entrypoint="REST"} 3', metrics)

    def test_bodies_and_cors(self):
        monitoring = self.write("monitoring", 'prometheus_config { enable: true path: "/stats" }')
        flags = ["--max_request_mb=1", "--rest_api_enable_cors_support=true", f"--monitoring_config_file={monitoring}"]
        server = self.original(*flags)
        url, body, zipped = server.url + "/v1/models/m:predict", b'{"instances": [2]}', {"Content-Encoding": "gzip"}
        self.assertEqual(requests.post(url, iter([body[:5], body[5:]])).json(), {"predictions": [3]})
        self.assertEqual(requests.post(url, gzip.compress(body), headers=zipped).json(), {"predictions": [3]})
        self.assertIn("1 MiB", requests.post(url, gzip.compress(body + b" " * 2**20), headers=zipped).json()["error"])
        self.assertEqual(requests.post(url, body + b" " * 2**23).status_code, 413)
        large = predict_request(x=np.zeros(2**19, np.float32))
        self.assert_rpc_fails("RESOURCE_EXHAUSTED", "", lambda: server.prediction.Predict(large))
        preflight = requests.options(url, headers={"Origin": "https://example.test"})
        self.assertEqual((preflight.status_code, preflight.headers["Access-Control-Allow-Origin"]), (200, "*"))
        self.assertEqual(requests.options(url).status_code, 400)
        self.assertEqual(requests.head(server.url + "/v1/models/m").status_code, 200)
        self.assertIn(':tensorflow:serving:request_count{model_name="m",status="OK"}', server.get("/stats").text)

    def test_tensorflow_serving_api(self):
        server = self.two_versions()
        stub, request = server.prediction, predict_request(x=[2.0])
        self.assertEqual(stub.Predict(request).outputs["y"].float_val, [8])
        request.model_spec.version_label = "stable"
        reply = stub.Predict(request)
        self.assertEqual((reply.outputs["y"].float_val, reply.model_spec.version.value), ([3], 1))
        request.model_spec.version.value = 7
        self.assert_rpc_fails("NOT_FOUND", "Specific(m, 7)", lambda: stub.Predict(request))
        self.assert_rpc_fails("FAILED_PRECONDITION", '"other"', lambda: stub.Predict(predict_request("other")))
        self.assert_rpc_fails("INVALID_ARGUMENT", "required: {x}", lambda: stub.Predict(predict_request()))

        request = predict_request("look_up", ids=IDS, text=TEXT)
        outputs = stub.Predict(request).outputs
        np.testing.assert_equal({key: tf.make_ndarray(outputs[key]) for key in outputs}, look_up_in_tensorflow())
        request.output_filter.append("length")
        self.assertEqual(list(stub.Predict(request).outputs), ["length"])

        data = {"example_list_with_context": {"examples": [example(x=2)], "context": example(offset=1)}}
        specs = {name: {"name": "m", "signature_name": name} for name in ("classify", "regress")}
        classes = stub.Classify(classification_pb2.ClassificationRequest(model_spec=specs["classify"], input=data))
        self.assertEqual([(c.label, c.score) for c in classes.result.classifications[0].classes][1], ("down", -7))
        values = stub.Regress(regression_pb2.RegressionRequest(model_spec=specs["regress"], input=data))
        self.assertEqual(values.result.regressions[0].value, 7)
        tasks = [{"model_spec": spec, "method_name": "tensorflow/serving/" + name} for name, spec in specs.items()]
        first, second = stub.MultiInference(inference_pb2.MultiInferenceRequest(tasks=tasks, input=data)).results
        self.assertEqual((first.classification_result, second.regression_result), (classes.result, values.result))

        request = get_model_metadata_pb2.GetModelMetadataRequest(
            model_spec={"name": "m"}, metadata_field=["signature_def"]
        )
        signatures = get_model_metadata_pb2.SignatureDefMap()
        self.assertTrue(stub.GetModelMetadata(request).metadata["signature_def"].Unpack(signatures))
        saved = saved_model_pb2.SavedModel.FromString((exported(3.0) / "saved_model.pb").read_bytes())
        self.assertEqual(dict(signatures.signature_def), dict(saved.meta_graphs[0].signature_def))
        status = server.models.GetModelStatus(get_model_status_pb2.GetModelStatusRequest(model_spec={"name": "m"}))
        self.assertEqual([(v.version, v.state) for v in status.model_version_status], [(2, 30), (1, 30)])

    def test_tritonclient(self):
        publish(exported(default="look_up"), self.base, 2)
        server, wanted = self.serve(), look_up_in_tensorflow()
        for api, address in [(tritonclient.http, server.http_address), (tritonclient.grpc, server.grpc_address)]:
            client = self.enterContext(api.InferenceServerClient(address))
            as_json = {"as_json": True} if api is tritonclient.grpc else {}
            self.assertTrue(client.is_server_live() and client.is_server_ready() and client.is_model_ready("m", "2"))
            self.assertFalse(client.is_model_ready("m", "1") or client.is_model_ready("n"))
            self.assertEqual(client.get_server_metadata(**as_json)["extensions"], ["binary_tensor_data"])
            metadata = client.get_model_metadata("m", **as_json)
            self.assertEqual((metadata["versions"], metadata["platform"]), (["2"], "tensorflow_savedmodel"))
            self.assertEqual(
                [(x["name"], x["datatype"]) for x in metadata["inputs"]], [("ids", "INT64"), ("text", "BYTES")]
            )
            inputs = [api.InferInput("ids", [2, 2], "INT64"), api.InferInput("text", [2], "BYTES")]
            inputs[0].set_data_from_numpy(IDS)
            inputs[1].set_data_from_numpy(TEXT)
            result = client.infer("m", inputs, "2", request_id="7")
            np.testing.assert_equal({key: result.as_numpy(key) for key in wanted}, wanted)
            with self.assertRaisesRegex(InferenceServerException, "required: {text}"):
                client.infer("m", inputs[:1])
            if api is tritonclient.http:
                inputs[0].set_data_from_numpy(IDS, binary_data=False)
                outputs = [api.InferRequestedOutput("values", binary_data=False), api.InferRequestedOutput("length")]
                result = client.infer("m", inputs, outputs=outputs, request_compression_algorithm="gzip")
                np.testing.assert_equal(
                    [result.as_numpy(key) for key in wanted if key != "twice_bytes"],
                    [wanted[key] for key in wanted if key != "twice_bytes"],
                )

    def test_grpcurl_on_a_unix_socket(self):
        path = self.folder / "socket"
        server = self.serve(f"--grpc_socket_path={path}", "--enable_serialization_as_tensor_content")

        def grpcurl(*arguments):
            return subprocess.check_output(["grpcurl", "-plaintext", *arguments], text=True, timeout=60)

        for service in [
            "tensorflow.serving.PredictionService",
            "inference.GRPCInferenceService",
            "grpc.health.v1.Health",
        ]:
            self.assertIn(service, grpcurl(server.grpc_address, "list").split())
        self.assertIn(
            "SERVING", grpcurl("-d", '{"service": "ModelService"}', server.grpc_address, "grpc.health.v1.Health/Check")
        )
        request = {"model_spec": {"name": "m"}, "inputs": {"x": {"dtype": "DT_FLOAT", "float_val": [0]}}}
        reply = grpcurl("-d", json.dumps(request), f"unix://{path}", "tensorflow.serving.PredictionService/Predict")
        self.assertEqual(json.loads(reply)["outputs"]["y"]["tensor_content"], "AAAAQA==")
        request = {"model_spec": {"name": "m"}, "metadata_field": ["signature_def"]}
        reply = grpcurl(
            "-d", json.dumps(request), server.grpc_address, "tensorflow.serving.PredictionService/GetModelMetadata"
        )
        self.assertIn("serving_default_x:0", reply)

    def test_tls_with_a_client_certificate(self):
        subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
        command = [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-keyout",
            "key",
            "-out",
            "cert",
            *subject,
        ]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        key, cert = ((self.folder / name).read_bytes() for name in ("key", "cert"))
        fields = {"server_key": key, "server_cert": cert, "custom_ca": cert}
        config = (
            "".join(f"{name}: {json.dumps(pem.decode())}\n" for name, pem in fields.items()) + "client_verify: true"
        )
        server = self.original(f"--ssl_config_file={self.write('ssl', config)}")

        def predict(*client):
            with grpc.secure_channel(server.grpc_address, grpc.ssl_channel_credentials(cert, *client)) as channel:
                return prediction_service_pb2_grpc.PredictionServiceStub(channel).Predict(predict_request(x=[2.0]))

        self.assertEqual(predict(key, cert).outputs["y"].float_val, [3])
        self.assert_rpc_fails("UNAVAILABLE", "", predict)
        self.assert_rpc_fails("UNAVAILABLE", "", lambda: server.prediction.Predict(predict_request(x=[2.0])))

    def test_defaults_method_names_and_a_session_config(self):
        ten = tf.constant(10.0)  # TensorFlow records only a default that is a tensor.

        @tf.function(input_signature=[tf.TensorSpec([], tf.float32)] * 2)
        def add(x, step=ten):
            return x + step

        tf.saved_model.save(tf.Module(), str(self.base / "2"), {"serving_default": add})
        config = self.write("session", "intra_op_parallelism_threads: 1 device_count { key: 'GPU' value: 0 }")
        server = self.original("--enable_signature_method_name_check", f"--tensorflow_session_config_file={config}")
        self.assertEqual(server.prediction.Predict(predict_request(x=1.0)).outputs["output_0"].float_val, [11])
        self.assertEqual(server.post(":predict", {"inputs": {"x": 1}}).json(), {"outputs": 11})
        self.assertIn("Was: tensorflow/serving/predict", server.post(":regress", {"examples": [{}]}).json()["error"])

    def test_a_trace_has_the_calls_between_its_start_and_its_stop(self):
        server = self.serve()
        requests.post(f"{server.url}/trace/start", timeout=60).raise_for_status()
        for _ in range(3):
            server.post(":predict", {"inputs": [1]}).raise_for_status()
        events = requests.post(f"{server.url}/trace/stop", timeout=60).json()["traceEvents"]
        self.assertEqual([event["name"] for event in events].count("run"), 3)
        self.assertIn("no trace", requests.post(f"{server.url}/trace/stop", timeout=60).json()["error"])
