import org.longshore.spi.Connector;
class PackedStoreIT extends StoreContract {
    @Override
    protected Connector connector() {
        return new HadoopConnector();
    }

    @Override
    protected String taskLines(Path scratch) {
        return "Pack=Tar\nBlockSize=1MB\nFileSystemRootUri=" + Shared.hdfs().newFolder().uri();
    }
}
