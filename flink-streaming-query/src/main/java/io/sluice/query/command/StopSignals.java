package io.sluice.query.command;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Turns the first Ctrl-C or {@code kill} into a call, and leaves the second its usual meaning. A
 * shutdown hook would not do: Flink's own hooks take the cluster apart at the same time. The JDK's
 * signal classes are reached by reflection, since naming them is a warning that cannot be silenced.
 */
final class StopSignals implements AutoCloseable {
  private final Class<?> signalClass = Class.forName("sun.misc.Signal");
  private final Class<?> handlerClass = Class.forName("sun.misc.SignalHandler");
  private final Map<String, Object> previous = new ConcurrentHashMap<>();

  StopSignals(Runnable stop) throws ReflectiveOperationException {
    Runnable onSignal =
        () -> {
          close();
          stop.run();
        };
    MethodHandle run =
        MethodHandles.lookup()
            .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
            .bindTo(onSignal);
    Object handler =
        MethodHandleProxies.asInterfaceInstance(
            handlerClass, MethodHandles.dropArguments(run, 0, signalClass));
    for (String name : List.of("INT", "TERM")) {
      previous.put(name, handle(name, handler));
    }
  }

  /** Returns the handler that this one replaces. */
  private Object handle(String signal, Object handler) {
    try {
      return signalClass
          .getMethod("handle", signalClass, handlerClass)
          .invoke(null, signalClass.getConstructor(String.class).newInstance(signal), handler);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Could not handle SIG" + signal, e);
    }
  }

  @Override
  public void close() {
    previous.forEach(this::handle);
  }
}
