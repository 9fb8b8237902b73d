import { collectDefaultMetrics, Counter, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';

/** Names and labels follow controller-runtime, so that its dashboards and alerts work unchanged. */
export class Metrics {
  readonly registry = new Registry();

  readonly reconciles = this.#counter(
    'controller_runtime_reconcile_total',
    'Passes, by result.',
    'controller',
    'result',
  );
  readonly errors = this.#counter(
    'controller_runtime_reconcile_errors_total',
    'Passes that will be retried.',
    'controller',
  );
  readonly terminalErrors = this.#counter(
    'controller_runtime_terminal_reconcile_errors_total',
    'Passes that need an edit.',
    'controller',
  );
  readonly reconcileTime = this.#histogram(
    'controller_runtime_reconcile_time_seconds',
    'Length of a pass.',
    'controller',
  );
  readonly activeWorkers = this.#gauge('controller_runtime_active_workers', 'Passes now running.', 'controller');
  readonly maxWorkers = this.#gauge(
    'controller_runtime_max_concurrent_reconciles',
    'Passes allowed at once.',
    'controller',
  );
  readonly webhookRequests = this.#counter(
    'controller_runtime_webhook_requests_total',
    'Webhook calls, by HTTP status.',
    'webhook',
    'code',
  );
  readonly webhookLatency = this.#histogram(
    'controller_runtime_webhook_latency_seconds',
    'Length of a webhook call.',
    'webhook',
  );

  readonly queueDepth = this.#gauge('workqueue_depth', 'Objects waiting for a worker.', 'name');
  readonly queueAdds = this.#counter('workqueue_adds_total', 'Objects queued.', 'name');
  readonly queueRetries = this.#counter('workqueue_retries_total', 'Objects queued again after a failure.', 'name');
  readonly queueTime = this.#histogram('workqueue_queue_duration_seconds', 'Wait for a worker.', 'name');
  readonly workTime = this.#histogram('workqueue_work_duration_seconds', 'Time with a worker.', 'name');

  readonly requests = this.#counter(
    'rest_client_requests_total',
    'API requests, by HTTP status.',
    'code',
    'method',
    'host',
  );
  readonly leader = this.#gauge('leader_election_master_status', '1 on the replica that holds the lease.', 'name');

  collectProcessMetrics(): void {
    // The default sampling interval would wake an idle operator a hundred times a second.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 500 });
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  #gauge(name: string, help: string, ...labelNames: string[]): Gauge {
    return new Gauge({ name, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string, ...labelNames: string[]): Histogram {
    return new Histogram({
      name,
      help,
      labelNames,
      buckets: exponentialBuckets(0.001, 3, 11),
      registers: [this.registry],
    });
  }
}
