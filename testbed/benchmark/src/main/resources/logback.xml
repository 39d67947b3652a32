<configuration>
  <!-- Only Hadoop's client logs here, and its failures also arrive as exceptions. -->
  <root level="OFF"/>
</configuration>
