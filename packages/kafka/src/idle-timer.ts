// kafkajs 2.2.4 re-arms a timer every millisecond while it has nothing to send. This is mended here and
// not by a package patch, which would not reach installed copies.

// @ts-expect-error kafkajs has no types for its own parts.
import untyped from 'kafkajs/src/network/requestQueue/index.js';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}
const requestQueue: RequestQueue = untyped.prototype;
const schedule = requestQueue.scheduleCheckPendingRequests;
requestQueue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) schedule.call(this);
};
