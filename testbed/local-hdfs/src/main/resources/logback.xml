<configuration>
  <!-- Hadoop is talkative, so its log goes to a file in the data folder and the terminal stays quiet. -->
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${longshore.hdfs.log}</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.FixedWindowRollingPolicy">
      <fileNamePattern>${longshore.hdfs.log}.%i</fileNamePattern>
      <maxIndex>1</maxIndex>
    </rollingPolicy>
    <triggeringPolicy class="ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy">
      <maxFileSize>10MB</maxFileSize>
    </triggeringPolicy>
    <encoder>
      <pattern>%date %-5level %logger{0}: %message%n</pattern>
    </encoder>
  </appender>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>

  <!-- Clients ask for three replicas by default, and one node cannot place them. -->
  <logger name="org.apache.hadoop.hdfs.server.blockmanagement.BlockPlacementPolicy" level="ERROR"/>
  <logger name="org.apache.hadoop.hdfs.protocol.BlockStoragePolicy" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="file"/>
  </root>
</configuration>
