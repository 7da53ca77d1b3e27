"""The routes of the batch server, strict where the vendors are."""

import json
import re
from datetime import UTC, datetime, timedelta

ROUTES = []
EPOCH = datetime(2026, 1, 1, tzinfo=UTC)
"""The server's clock has nothing to do with the client's."""
FORMS = {"/v1/chat/completions": "openai", "/v1/responses": "responses"}


class RefusalError(Exception):
    def __init__(self, status, message="No.", **fields):
        self.status, self.body = status, {"error": {"message": message, **fields}}


def route(method, pattern, step):
    def register(function):
        ROUTES.append((method, pattern, step, function))
        return function

    return register


def ok(body, **headers):
    return 200, body, {name.replace("_", "-"): value for name, value in headers.items()}


def require(condition, message, status=400):
    if not condition:
        raise RefusalError(status, message)


def jsonl(server, lines):
    if server.cut_results and lines:
        server.cut_results -= 1
        lines = lines[:-1]
    return b"".join(json.dumps(line, ensure_ascii=False).encode() + b"\n" for line in lines)


def lookup(server, vendor, number):
    found = [b for b in server.batches if b.vendor == vendor and str(b.number) == number]
    require(found, "no such batch", 404)
    return found[0]


def page(server, vendor, limit, most, after):
    """The newest first, and whether there are more."""
    require(1 <= int(limit) <= most, f"a page has 1 to {most} entries")
    below = int(re.search(r"\d+$", after)[0]) if after else len(server.batches)
    rest = [b for b in reversed(server.batches[:below]) if b.vendor == vendor]
    size = min(int(limit), server.page)
    return [server.look_at(batch) for batch in rest[:size]], len(rest) > size


def check_ids(names):
    require(names and len(set(names)) == len(names), "ids must be given, and differ")
    require(all(re.fullmatch(r"[\w-]{1,64}", name, re.A) for name in names), "an id is malformed")


def created(batch, **later):
    return EPOCH + timedelta(seconds=batch.number, **later)


def count(batch):
    """How many succeeded, failed and were not reached."""
    statuses = [status for _, status, _ in batch.results]
    good, unreached = statuses.count(200), statuses.count(None)
    return good, batch.size - good - unreached, unreached


@route("POST", r"/v1/(chat/completions|responses|messages)", "direct")
def direct(server, call, path):
    server.direct += 1
    return *server.sell(FORMS.get(f"/v1/{path}", "anthropic"), call.body), {}


@route("POST", r"/v1beta/models/([^:]+):generateContent", "direct")
def gemini_direct(server, call, model):
    server.direct += 1
    return *server.sell("gemini", call.body | {"model": model}), {}


# OpenAI


@route("POST", r"/v1/files", "upload")
def openai_upload(server, call):
    boundary = call.headers["content-type"].partition("boundary=")[2].encode()
    fields = {}
    for part in call.content.split(b"--" + boundary)[1:-1]:
        head, _, value = part.partition(b"\r\n\r\n")
        fields[re.search(rb' name="(.*?)"', head)[1]] = head, value.removesuffix(b"\r\n")
    head, content = fields[b"file"]
    require(fields[b"purpose"][1] == b"batch", "purpose must be batch")
    require(re.search(rb'filename=".*\.jsonl"', head), "the file must be .jsonl")
    require(len(content) <= server.most_bytes["openai"], "the file is too large", 413)
    name = f"file-{len(server.files)}"
    server.files[name] = content
    file = {"id": name, "object": "file", "bytes": len(content), "created_at": 0}
    return ok(file | {"filename": "in.jsonl", "purpose": "batch", "status": "processed"})


@route("POST", r"/v1/batches", "create")
def openai_create(server, call):
    asked = call.body
    require(asked["completion_window"] == "24h" and asked["endpoint"] in FORMS, "window, endpoint")
    require(asked["input_file_id"] in server.files, "no such file")
    metadata = asked.get("metadata", {})
    require(all(len(k) <= 64 and len(v) <= 512 for k, v in metadata.items()), "metadata")
    lines = [json.loads(line) for line in server.files[asked["input_file_id"]].splitlines()]
    check_ids([line["custom_id"] for line in lines])
    require({(x["method"], x["url"]) for x in lines} == {("POST", asked["endpoint"])}, "url")
    require(len({line["body"]["model"] for line in lines}) == 1, "one model a file")
    require(len(lines) <= server.most_requests["openai"], "too many requests")
    requests = [(line["custom_id"], line["body"]) for line in lines]
    return ok(openai_batch(server.add_batch("openai", FORMS[asked["endpoint"]], requests, **asked)))


def openai_batch(batch):
    shown = {"id": f"batch_{batch.number}", "object": "batch", **batch.details}
    shown |= {"created_at": int(created(batch).timestamp()), "status": "in_progress"}
    good, bad, unreached = count(batch)
    if not batch.ended:
        return shown | {
            "request_counts": {"total": batch.size, "completed": good // 2, "failed": 0}
        }
    if batch.fate.ending == "failed":
        errors = {"object": "list", "data": [{"code": batch.fate.cause, "message": "Not taken."}]}
        return shown | {"status": "failed", "errors": errors}
    return shown | {
        "status": batch.fate.ending,
        "request_counts": {"total": batch.size, "completed": good, "failed": bad + unreached},
        "output_file_id": f"output-{batch.number}" if good else None,
        "error_file_id": f"error-{batch.number}" if bad + unreached else None,
    }


@route("GET", r"/v1/batches/batch_(\w+)", "poll")
def openai_poll(server, call, number):
    return ok(openai_batch(server.look_at(lookup(server, "openai", number))))


@route("GET", r"/v1/batches", "list")
def openai_list(server, call):
    found, more = page(server, "openai", call.query.get("limit", 20), 100, call.query.get("after"))
    return ok({"object": "list", "data": list(map(openai_batch, found)), "has_more": more})


@route("GET", r"/v1/files/(output|error)-(\d+)/content", "results")
def openai_results(server, call, kind, number):
    batch = lookup(server, "openai", number)
    require(batch.ended and not batch.archived, "no such file", 404)
    unreached = {"code": f"batch_{batch.fate.ending}", "message": "It was not reached."}
    lines = [
        {
            "id": "batch_req_1",
            "custom_id": name,
            "response": status and {"status_code": status, "request_id": "r", "body": body},
            "error": None if status else unreached,
        }
        for name, status, body in batch.results
        if (status == 200) == (kind == "output")
    ]
    return ok(jsonl(server, lines))


# Anthropic


@route("POST", r"/v1/messages/batches", "create")
def anthropic_create(server, call):
    require(len(call.content) <= server.most_bytes["anthropic"], "request_too_large", 413)
    require(call.body.keys() == {"requests"}, "extra inputs are not permitted")
    requests = [(each["custom_id"], each["params"]) for each in call.body["requests"]]
    check_ids([name for name, _ in requests])
    require(len(requests) <= server.most_requests["anthropic"], "too many requests")
    require(all(p.get("max_tokens") and "stream" not in p for _, p in requests), "params")
    return ok(anthropic_batch(server, server.add_batch("anthropic", "anthropic", requests)))


def anthropic_batch(server, batch):
    name, (good, bad, unreached) = f"msgbatch_{batch.number}", count(batch)
    counts = dict.fromkeys(["processing", "succeeded", "errored", "canceled", "expired"], 0)
    ended = {"succeeded": good, "errored": bad, anthropic_unreached(batch): unreached}
    results = f"{server.origin}/v1/messages/batches/{name}/results"
    return {
        "id": name,
        "type": "message_batch",
        "created_at": created(batch).isoformat(),
        "expires_at": created(batch, days=1).isoformat(),
        "archived_at": created(batch, days=29).isoformat() if batch.archived else None,
        "processing_status": "ended" if batch.ended else "in_progress",
        "request_counts": counts | (ended if batch.ended else {"processing": batch.size}),
        "results_url": results if batch.ended else None,
    }


def anthropic_unreached(batch):
    return "canceled" if batch.fate.ending == "cancelled" else "expired"


@route("GET", r"/v1/messages/batches/msgbatch_(\w+)", "poll")
def anthropic_poll(server, call, number):
    return ok(anthropic_batch(server, server.look_at(lookup(server, "anthropic", number))))


@route("GET", r"/v1/messages/batches", "list")
def anthropic_list(server, call):
    limit, after = call.query.get("limit", 20), call.query.get("after_id")
    found, more = page(server, "anthropic", limit, 1000, after)
    data = [anthropic_batch(server, batch) for batch in found]
    first, last = (data[0]["id"], data[-1]["id"]) if data else (None, None)
    return ok({"data": data, "has_more": more, "first_id": first, "last_id": last})


@route("GET", r"/v1/messages/batches/msgbatch_(\w+)/results", "results")
def anthropic_results(server, call, number):
    batch = lookup(server, "anthropic", number)
    require(batch.ended and not batch.archived, "the batch has no results", 404)

    def result(status, body):
        if status is None:
            return {"type": anthropic_unreached(batch)}
        if status == 200:
            return {"type": "succeeded", "message": body}
        return {"type": "errored", "error": body}

    lines = [{"custom_id": name, "result": result(*rest)} for name, *rest in batch.results]
    return ok(jsonl(server, lines))


# Gemini


@route("POST", r"/upload/v1beta/files", "upload")
def gemini_start_upload(server, call):
    require(call.headers["x-goog-upload-protocol"] == "resumable", "protocol")
    require(call.headers["x-goog-upload-command"] == "start", "command")
    size = int(call.headers["x-goog-upload-header-content-length"])
    require(size <= server.most_bytes["gemini"], "the file is too large", 413)
    name = f"in{len(server.files)}"
    server.files[f"uploads/{name}"] = size, bytearray()
    return ok({}, x_goog_upload_url=f"{server.origin}/uploads?upload_id={name}")


@route("POST", r"/uploads", "upload bytes")
def gemini_upload(server, call):
    name = call.query["upload_id"]
    size, content = server.files[f"uploads/{name}"]
    require(int(call.headers["x-goog-upload-offset"]) == len(content), "offset")
    content += call.content
    if "finalize" not in call.headers["x-goog-upload-command"]:
        return ok({}, x_goog_upload_status="active")
    require(len(content) == size, "the size is not the one that was announced")
    server.files[f"files/{name}"] = content
    return ok({"file": {"name": f"files/{name}", "state": "ACTIVE"}}, x_goog_upload_status="final")


@route("POST", r"/v1beta/models/([^:]+):batchGenerateContent", "create")
def gemini_create(server, call, model):
    asked = call.body["batch"]
    require(asked.get("displayName"), "displayName is required")
    require(asked["inputConfig"].get("fileName") in server.files, "no such file")
    lines = [json.loads(x) for x in server.files[asked["inputConfig"]["fileName"]].splitlines()]
    check_ids([line["key"] for line in lines])
    running = [b for b in server.batches if b.vendor == "gemini" and not b.ended]
    require(len(running) < 100, "too many batches", 429)
    requests = [(line["key"], line["request"] | {"model": model}) for line in lines]
    details = {"displayName": asked["displayName"], "model": f"models/{model}"}
    return ok(gemini_batch(server.add_batch("gemini", "gemini", requests, **details)))


def gemini_batch(batch):
    name, (good, bad, _) = f"batches/b{batch.number}", count(batch)
    ending = {"completed": "succeeded"}.get(batch.fate.ending, batch.fate.ending)
    stats = {"requestCount": str(batch.size)}  # 64-bit numbers come as text, and zeros not at all
    metadata = batch.details | {"createTime": created(batch).isoformat(), "batchStats": stats}
    metadata["state"] = f"BATCH_STATE_{ending.upper() if batch.ended else 'RUNNING'}"
    if not batch.ended:
        return {"name": name, "metadata": metadata}
    counts = {"successfulRequestCount": good, "failedRequestCount": bad}
    stats |= {kind: str(number) for kind, number in counts.items() if number}
    if good + bad:
        metadata["output"] = {"responsesFile": f"files/batch-b{batch.number}"}
    error = {"error": {"code": 3, "message": batch.fate.cause}} if ending == "failed" else {}
    return {"name": name, "metadata": metadata, "done": True, **error}


@route("GET", r"/v1beta/batches/b(\w+)", "poll")
def gemini_poll(server, call, number):
    return ok(gemini_batch(server.look_at(lookup(server, "gemini", number))))


@route("GET", r"/v1beta/batches", "list")
def gemini_list(server, call):
    limit, after = call.query.get("pageSize", 50), call.query.get("pageToken")
    found, more = page(server, "gemini", limit, 1000, after)
    listed = {"operations": list(map(gemini_batch, found))} if found else {}
    return ok(listed | ({"nextPageToken": f"t{found[-1].number}"} if more else {}))


@route("GET", r"/v1beta/files/[\w-]+:download", "redirect")
def gemini_redirect(server, call):
    require(call.query.get("alt") == "media", "alt=media is required")
    return 302, {}, {"location": f"/download{call.path}?alt=media"}


@route("GET", r"/download/v1beta/files/batch-b(\d+):download", "results")
def gemini_results(server, call, number):
    batch = lookup(server, "gemini", number)
    require(batch.ended and not batch.archived, "no such file", 404)
    lines = [
        {"key": name, **({"response": body} if status == 200 else body)}
        for name, status, body in batch.results
        if status
    ]
    return ok(jsonl(server, lines))
