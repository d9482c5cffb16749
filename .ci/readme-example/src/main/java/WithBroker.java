import io.sluice.localkafka.LocalKafka;

/** Runs the named main class, with the address of a fresh broker as its argument. */
public final class WithBroker {
  public static void main(String[] args) {
    try (LocalKafka kafka = LocalKafka.start()) {
      Object arguments = new String[] {kafka.bootstrapServers()};
      Class.forName(args[0]).getMethod("main", String[].class).invoke(null, arguments);
    } catch (ReflectiveOperationException e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }
}
